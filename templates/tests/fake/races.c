/* Two copies or memsets of the same bytes must be ordered, unless both only read them. */
#include "regions.h"

#include <search.h>
#include <stdlib.h>

/* Past this many, the oldest is forgotten, so that memory does not grow with a program's history.
 */
#define MOST_SEGMENTS 65536

/* Bytes to which the same things have happened. */
typedef struct Segment {
    uintptr_t start;
    uintptr_t end;
    FakeRegion *region;
    FakeAccess write;  /* the last, which has no site if there was none */
    FakeAccess *reads; /* since then, those that no other follows */
    size_t read_count;
    struct Segment *older;
    struct Segment *newer;
} Segment;

static Segment ages = {.older = &ages, .newer = &ages}; /* a ring: its `newer` is the oldest */
static size_t segment_count;

static int compare_segments(const void *left, const void *right)
{
    const Segment *a = left;
    const Segment *b = right;
    return (a->start >= b->end) - (b->start >= a->end);
}

static Segment *any_segment_in(const FakeRegion *region, uintptr_t start, uintptr_t end)
{
    Segment wanted;
    wanted.start = start;
    wanted.end = end;
    Segment **found = tfind(&wanted, &region->segments, compare_segments);
    return found != NULL ? *found : NULL;
}

static Segment *first_segment_in(const FakeRegion *region, uintptr_t start, uintptr_t end)
{
    Segment *first = any_segment_in(region, start, end);
    for (Segment *earlier = first; earlier != NULL && first->start > start;) {
        earlier = any_segment_in(region, start, first->start);
        first = earlier != NULL ? earlier : first;
    }
    return first;
}

static void leave_ring(Segment *segment)
{
    segment->older->newer = segment->newer;
    segment->newer->older = segment->older;
}

static void become_newest(Segment *segment)
{
    segment->older = ages.older;
    segment->newer = &ages;
    ages.older = ages.older->newer = segment;
}

static Segment *add_segment(const Segment *model, uintptr_t start, uintptr_t end)
{
    Segment *segment = fake_copy(model, sizeof *model);
    segment->start = start;
    segment->end = end;
    segment->reads = model->read_count > 0
                         ? fake_copy(model->reads, model->read_count * sizeof *model->reads)
                         : NULL;
    tsearch(segment, &segment->region->segments, compare_segments);
    become_newest(segment);
    segment_count++;
    return segment;
}

static void remove_segment(Segment *segment)
{
    tdelete(segment, &segment->region->segments, compare_segments);
    leave_ring(segment);
    segment_count--;
    free(segment->reads);
    free(segment);
}

/* Gives the part from `at` on. */
static Segment *split_segment(Segment *segment, uintptr_t at)
{
    uintptr_t end = segment->end;
    segment->end = at;
    return add_segment(segment, at, end);
}

/* The segment that starts at `start`, and reaches no further than `end`. */
static Segment *segment_from(FakeRegion *region, uintptr_t start, uintptr_t end)
{
    Segment *segment = first_segment_in(region, start, end);
    if (segment == NULL || segment->start > start) {
        return add_segment(&(Segment){.region = region}, start, segment ? segment->start : end);
    }
    segment = segment->start < start ? split_segment(segment, start) : segment;
    if (segment->end > end) {
        (void)split_segment(segment, end);
    }
    leave_ring(segment);
    become_newest(segment);
    return segment;
}

static void report_race(const Segment *segment, FakePart earlier, FakePart later)
{
    const FakeRegion *region = segment->region;
    FakeText message = {0};
    fake_append(&message, "The %s by ", earlier.role);
    fake_describe_act(&message, earlier.act);
    fake_append(&message, " and the %s by ", later.role);
    fake_describe_act(&message, later.act);
    fake_append(&message, " are not ordered, and both touch bytes %zu to %zu of %zu.",
                (size_t)(segment->start - region->start),
                (size_t)(segment->end - region->start - 1), region->size);
    if (strcmp(earlier.role, later.role) == 0) {
        earlier.role = "first write";
        later.role = "second write";
    }
    fake_report_order("race", region, earlier, later, message);
}

static void check_segment(Segment *segment, bool writes, FakeAccess access, const FakeClock *clock)
{
    FakePart part = {writes ? "write" : "read", access.act};
    if (!fake_clock_follows(clock, segment->write.stamp)) {
        report_race(segment, (FakePart){"write", segment->write.act}, part);
    }
    size_t kept = 0;
    for (size_t i = 0; i < segment->read_count; i++) {
        if (fake_clock_follows(clock, segment->reads[i].stamp)) {
            continue;
        }
        if (writes) {
            report_race(segment, (FakePart){"read", segment->reads[i].act}, part);
        } else {
            segment->reads[kept++] = segment->reads[i];
        }
    }
    if (writes) {
        segment->write = access;
    } else {
        if (kept == segment->read_count) {
            segment->reads = fake_resize(segment->reads, kept + 1, sizeof *segment->reads);
        }
        segment->reads[kept++] = access;
    }
    segment->read_count = kept;
}

void fake_check_bytes(FakeRegion *region, uintptr_t start, size_t size, bool writes,
                      FakeAccess access, const FakeClock *clock)
{
    Segment *first = NULL;
    for (uintptr_t end = start + size; start < end;) {
        Segment *segment = segment_from(region, start, end);
        check_segment(segment, writes, access, clock);
        start = segment->end;
        /* A write makes all its bytes alike again. */
        if (writes && first != NULL) {
            remove_segment(segment);
            first->end = start;
        }
        first = first != NULL ? first : segment;
    }
    while (segment_count > MOST_SEGMENTS) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the one before has left the ring. */
        remove_segment(ages.newer);
    }
}

bool fake_was_written(const FakeRegion *region, uintptr_t address)
{
    const Segment *segment = any_segment_in(region, address, address + 1);
    return segment != NULL && segment->write.act.site != NULL;
}

void fake_forget_bytes(FakeRegion *region)
{
    for (Segment *segment = NULL; (segment = any_segment_in(region, 0, UINTPTR_MAX)) != NULL;) {
        remove_segment(segment);
    }
}
