/* The tests that every function gets. Each chooses plans, and trial.c checks their outcomes. */
#include "runner.h"
#include "trial.h"

int trace_find(const Trace *trace, const char *name, bool is_restoration)
{
    for (int i = 0; i < trace->count; i++) {
        const Event *event = &trace->events[i];
        if (!event->in_release && event->is_restoration == is_restoration &&
            strcmp(event->name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

int trace_count(const Trace *trace, const char *name, bool in_release)
{
    int count = 0;
    for (int i = 0; i < trace->count; i++) {
        const Event *event = &trace->events[i];
        count += event->in_release == in_release && (!name || strcmp(event->name, name) == 0);
    }
    return count;
}

static int occurrences(const char *const *names, const char *name)
{
    int count = 0;
    for (; names != NULL && *names != NULL; names++) {
        count += name == NULL || strcmp(*names, name) == 0;
    }
    return count;
}

/* A generated function makes each of its calls once, and no other but to switch or bind. */
static void check_cost(const Subject *subject, const Trace *trace)
{
    int switches = subject->switches ? 1 : 0;
    int bindings = subject->allocations > 1 ? subject->allocations - 1 : 0;
    int allocations = subject->allocations;
    assert_int_equal(trace_count(trace, ALLOCATION, false), allocations);
    for (int i = 0; i < trace->count; i++) {
        const char *name = trace->events[i].name;
        int implied = strcmp(name, "cuCtxGetCurrent") == 0   ? switches + bindings
                      : strcmp(name, "cuCtxSetCurrent") == 0 ? 2 * switches
                      : strcmp(name, ALLOCATION) == 0        ? allocations
                                                             : 0;
        assert_int_equal(trace_count(trace, name, false),
                         occurrences(subject->calls, name) + implied);
    }
    assert_int_equal(trace_count(trace, NULL, false),
                     allocations + occurrences(subject->calls, NULL) + 3 * switches + bindings);
}

void test_success(void **state)
{
    const Subject *subject = *state;
    Trace trace = trial_run(subject, (Plan){0});
    if (trial_is_refused(subject)) {
        assert_int_equal(trace_count(&trace, NULL, false), 0);
        return;
    }
    if (subject->is_generated) {
        check_cost(subject, &trace);
    }
    if (subject->leases) {
        assert_int_equal(trace_count(&trace, subject->release, true), 0);
        assert_true(trace.marks >= 1);
        return;
    }
    if (subject->release != NULL) {
        /* The arguments are released afterwards too, perhaps by the same call. */
        assert_true(trace_count(&trace, subject->release, false) <=
                    occurrences(subject->calls, subject->release));
        assert_true(trace_count(&trace, subject->release, true) >= 1);
    }
    if (subject->releases_in_context) {
        assert_true(trace_count(&trace, "cuCtxSetCurrent", true) >= 2);
    }
    assert_int_equal(trace_count(&trace, ALLOCATION, true), 0);
}

void test_missing_arguments(void **state)
{
    const Subject *subject = *state;
    for (const Omission *omission = subject->omissions; omission->name != NULL; omission++) {
        trial_run(subject, (Plan){.omission = omission});
    }
}

void test_missing_driver_functions(void **state)
{
    const Subject *subject = *state;
    for (const char *const *name = subject->needs; *name != NULL; name++) {
        Trace trace = trial_run(subject, (Plan){.hidden = *name});
        assert_int_equal(trace_count(&trace, NULL, false), 0);
    }
}

/* Fails each event in turn, and then with it each event that follows in that run. */
static void sweep(const Subject *subject, Plan plan)
{
    int events = trial_run(subject, plan).count;
    if (events == 0 && subject->is_users_body) {
        runner_skip("%s neither allocates nor calls the driver", subject->name);
    }
    if (trial_is_refused(subject)) {
        runner_skip("%s needs file descriptors, which this system lacks", subject->name);
    }
    assert_int_not_equal(events, 0);
    for (int first = 1; first <= events; first++) {
        plan.faults[0] = first;
        plan.faults[1] = 0;
        int following = trial_run(subject, plan).count;
        for (plan.faults[1] = first + 1; plan.faults[1] <= following; plan.faults[1]++) {
            trial_run(subject, plan);
        }
    }
}

void test_every_fault(void **state)
{
    const Subject *subject = *state;
    sweep(subject, (Plan){0});
    if (subject->has_restore_status) {
        sweep(subject, (Plan){.null_restore_status = true});
        sweep(subject, (Plan){.starts_in_target = true});
    }
}

void test_four_outcomes(void **state)
{
    const Subject *subject = *state;
    Trace clean = trial_run(subject, (Plan){0});
    int operation = trace_find(&clean, subject->operation, false);
    int restoration = trace_find(&clean, "cuCtxSetCurrent", true);
    if (restoration == 0 && !subject->is_generated) {
        runner_skip("the context that %s found was current already", subject->name);
    }
    assert_int_not_equal(operation, 0);
    assert_true(restoration > operation);

    Trace failed = trial_run(subject, (Plan){.faults = {operation}});
    const Plan failures[] = {
        {.faults = {operation}},
        {.faults = {restoration}},
        {.faults = {operation, trace_find(&failed, "cuCtxSetCurrent", true)}},
    };
    for (size_t i = 0; i < sizeof failures / sizeof failures[0]; i++) {
        Trace trace = trial_run(subject, failures[i]);
        assert_int_equal(trace_count(&trace, "cuCtxSetCurrent", false), 2);
    }
}
/* Template revision 0.4.0 */
