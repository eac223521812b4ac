/* What a trial makes to pass in, and the checks that all of it ends as it should. */
#include "trial.h"

#include <inttypes.h>

#define MAX_TRACKED 32
#define MAX_HOOKS 16

typedef struct Tracked {
    uintptr_t raw;
    bool (*is_alive)(uintptr_t);
    void (*dispose)(uintptr_t);
    bool is_adopted;
    bool may_end;
} Tracked;

typedef struct Counted {
    cuh_Box *box;
    uint32_t references;
} Counted;

typedef struct Hooks {
    void (*functions[MAX_HOOKS])(void);
    size_t count;
} Hooks;

static Tracked tracked[MAX_TRACKED];
static size_t tracked_count;
static Counted counted[MAX_TRACKED];
static size_t counted_count;
static int host_objects[MAX_TRACKED];
static size_t host_object_count;
static cuh_OpaqueHandle kept_to_the_end;
static Hooks settlers;
static Hooks tidiers;

void trial_on_settle(void (*settle)(void))
{
    settlers.functions[settlers.count++] = settle;
}

void trial_on_tidy(void (*tidy)(void))
{
    tidiers.functions[tidiers.count++] = tidy;
}

static void run_hooks(const Hooks *hooks)
{
    for (size_t i = 0; i < hooks->count; i++) {
        hooks->functions[i]();
    }
}

void arguments_settle(void)
{
    run_hooks(&settlers);
}

void trial_track(uintptr_t raw, bool (*is_alive)(uintptr_t), void (*dispose)(uintptr_t))
{
    assert_true(tracked_count < MAX_TRACKED);
    tracked[tracked_count++] = (Tracked){raw, is_alive, dispose, false, false};
}

void trial_adopted(uintptr_t raw)
{
    for (size_t i = 0; i < tracked_count; i++) {
        tracked[i].is_adopted = tracked[i].is_adopted || tracked[i].raw == raw;
    }
}

void trial_may_end(uintptr_t raw)
{
    for (size_t i = 0; i < tracked_count; i++) {
        tracked[i].may_end = tracked[i].may_end || tracked[i].raw == raw;
    }
}

void trial_count_references(cuh_Box *box)
{
    assert_true(counted_count < MAX_TRACKED);
    counted[counted_count++] = (Counted){box, (uint32_t)cuh_box_use_count(box)};
}

bool trial_has_gained_a_reference(cuh_Box *box)
{
    size_t i = 0;
    while (i < counted_count && counted[i].box != box) {
        i++;
    }
    return i < counted_count && has_references(box, counted[i].references + 1);
}

void trial_callback(void)
{
}

uintptr_t trial_object(const char *type)
{
    uintptr_t object = fake_new(type);
    trial_track(object, fake_is_alive, fake_delete);
    return object;
}

uintptr_t trial_numbered_object(const char *type)
{
    uintptr_t number = fake_number_of(fake_new(type));
    trial_track(number, fake_is_alive, fake_delete);
    return number;
}

void trial_keep_to_the_end(cuh_OpaqueHandle handle)
{
    kept_to_the_end = handle;
}

void *trial_host_object(void)
{
    assert_true(host_object_count < MAX_TRACKED);
    host_objects[host_object_count] = 0;
    return &host_objects[host_object_count++];
}

void *trial_memory(void)
{
    static max_align_t zeros[256];
    return memset(zeros, 0, sizeof zeros);
}

void arguments_tidy(bool may_leak)
{
    counted_count = 0;
    cuh_release(&kept_to_the_end);
    run_hooks(&tidiers);
    arguments_settle();
    while (tracked_count > 0) {
        const Tracked *item = &tracked[--tracked_count];
        bool is_alive = item->is_alive != NULL ? item->is_alive(item->raw) : !item->is_adopted;
        if (item->is_adopted && is_alive && !may_leak) {
            trial_complain("the adopted value 0x%" PRIxPTR " was never released", item->raw);
        } else if (!item->is_adopted && !is_alive && !item->may_end) {
            trial_complain("0x%" PRIxPTR " was released, though never adopted", item->raw);
        } else if (!item->is_adopted && is_alive) {
            item->dispose(item->raw);
        }
    }
    arguments_settle();
}

void arguments_check_host_objects(void)
{
    while (host_object_count > 0) {
        int count = host_objects[--host_object_count];
        if (count != 0) {
            trial_complain("a host object ends with %d references", count);
        }
    }
}
/* Template revision 0.4.0 */
