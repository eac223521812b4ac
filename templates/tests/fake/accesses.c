/* Every use of memory must follow its allocation, and its free must follow every use. */
#include "regions.h"

static void advise(FakeText *advice, FakePart earlier, FakePart later)
{
    if (earlier.act.launch != NULL && earlier.act.launch == later.act.launch &&
        earlier.act.stream == later.act.stream) {
        fake_append(advice, "Add an edge to the graph from the %s to the %s.", earlier.role,
                    later.role);
        return;
    }
    if (earlier.act.stream == later.act.stream) {
        fake_append(advice, "Move the %s before the %s.", earlier.role, later.role);
        return;
    }
    fake_append(advice, "Make ");
    fake_describe_stream(advice, later.act.stream);
    fake_append(advice, " wait for ");
    fake_describe_stream(advice, earlier.act.stream);
    fake_append(advice, ", after the %s and before the %s, with %s.", earlier.role, later.role,
                later.act.stream == FAKE_ON_THE_HOST ? "cuStreamSynchronize"
                                                     : "cuEventRecord and cuStreamWaitEvent");
}

void fake_report_order(const char *kind, const FakeRegion *region, FakePart earlier, FakePart later,
                       FakeText message)
{
    FakeFinding finding = {kind, message, .parts = {earlier, later}};
    if (strcmp(earlier.role, "allocation") != 0) {
        finding.parts[2] = (FakePart){"allocation", region->made.act};
    }
    advise(&finding.advice, earlier, later);
    fake_report(&finding);
}

static void report_unordered(const char *kind, const FakeRegion *region, FakePart earlier,
                             FakePart later)
{
    FakeText message = {0};
    fake_append(&message, "The %s of %zu bytes by ", later.role, region->size);
    fake_describe_act(&message, later.act);
    fake_append(&message, " is not ordered after their %s by ", earlier.role);
    fake_describe_act(&message, earlier.act);
    fake_append(&message, ".");
    fake_report_order(kind, region, earlier, later, message);
}

static void report_late_use(const FakeRegion *region, FakeAct use, FakeAct free)
{
    report_unordered("use-after-free", region, (FakePart){"use", use}, (FakePart){"free", free});
}

void fake_check_use(FakeRegion *region, FakeAccess access, const FakeClock *clock)
{
    if (region->is_unmade || !fake_clock_follows(clock, region->made.stamp)) {
        report_unordered("use-before-allocation", region,
                         (FakePart){"allocation", region->made.act}, (FakePart){"use", access.act});
    }
    if (region->freed.site != NULL) {
        report_late_use(region, access.act, region->freed);
        return;
    }
    /* Whatever follows this use also follows those before it, so they need no record. */
    size_t kept = 0;
    for (size_t i = 0; i < region->use_count; i++) {
        if (!fake_clock_follows(clock, region->uses[i].stamp)) {
            region->uses[kept++] = region->uses[i];
        }
    }
    if (kept == region->use_count) {
        region->uses = fake_resize(region->uses, kept + 1, sizeof *region->uses);
    }
    region->uses[kept] = access;
    region->use_count = kept + 1;
}

void fake_check_free(FakeRegion *region, FakeAct act, const FakeClock *clock)
{
    for (size_t i = 0; i < region->use_count; i++) {
        if (!fake_clock_follows(clock, region->uses[i].stamp)) {
            report_late_use(region, region->uses[i].act, act);
        }
    }
    region->freed = act;
    fake_forget_bytes(region);
}
