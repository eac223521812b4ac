#include "trial.h"

#include "allocations.h"
#include "expected.h"
#include "recording_host.h"
#include "runtime/driver.h"
#include "runtime/ending.h"
#include "runtime/pending.h"

#include <stdio.h>
#include <unistd.h>

/* Neither is a status that the layer gives of its own accord. */
static const CUresult fault_statuses[MAX_FAULTS] = {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                                                    CUDA_ERROR_OPERATING_SYSTEM};

/* An address may have a byte or two that look like poison, but not this many in a row. */
#define POISON_RUN 4

static struct Trial {
    const Subject *subject;
    Plan plan;
    Trace trace;
    Expected expected;
    enum {
        PREPARING,
        CALLING,
        RELEASING
    } stage;
    CUcontext home;
    CUcontext elsewhere;
    CUcontext target;
    size_t mark;
    bool left_to_caller;
    bool has_switched;
    bool gave_nothing;
    CUresult restore_status;
    int library_status;
    int64_t wide_library_status;
    bool has_wide_status;
    char complaint[512];
} trial;

static struct {
    CUcontext (*open)(void);
    void (*close)(void);
} home;

void trial_use_home(CUcontext (*open)(void), void (*close)(void))
{
    home.open = open;
    home.close = close;
}

static struct {
    void (*load)(void);
    void *(*slot_of)(const char *name);
} libraries;

void trial_use_libraries(void (*load)(void), void *(*slot_of)(const char *name))
{
    libraries.load = load;
    libraries.slot_of = slot_of;
}

static void *library_slot(const char *name)
{
    return libraries.slot_of != NULL ? libraries.slot_of(name) : NULL;
}

void trial_left_since(size_t mark)
{
    fake_abandon_since(mark);
    trial.left_to_caller = true;
}

void trial_left_to_caller(void)
{
    trial_left_since(trial.mark);
}

void trial_complain(const char *format, ...)
{
    if (trial.complaint[0] == '\0') {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(trial.complaint, sizeof trial.complaint, format, arguments);
        va_end(arguments);
    }
}

void trial_check(bool holds, const char *claim)
{
    if (!holds) {
        trial_complain("this does not hold: %s", claim);
    }
}

static void on_violation(const char *message)
{
    trial_complain("violation in %s", message);
}

static CUresult record(Event event)
{
    if (trial.trace.count == MAX_EVENTS) {
        trial_complain("more than %d events", MAX_EVENTS);
        return CUDA_SUCCESS;
    }
    event.in_release = trial.stage == RELEASING;
    trial.trace.events[trial.trace.count++] = event;
    for (size_t i = 0; i < MAX_FAULTS; i++) {
        if (trial.plan.faults[i] == trial.trace.count) {
            bool is_allocation = strcmp(event.name, ALLOCATION) == 0;
            bool is_librarys = library_slot(event.name) != NULL;
            int code = trial.subject->library_failure;
            CUresult status = is_allocation ? CUDA_ERROR_OUT_OF_MEMORY
                              : is_librarys && code != 0
                                  ? (CUresult)(code + (code < 0 ? -(int)i : (int)i))
                                  : fault_statuses[i];
            Fault fault = {&event, status, is_librarys};
            expect_fault(&trial.expected, &fault, trial.subject, &trial.plan);
            return status;
        }
    }
    return CUDA_SUCCESS;
}

/* The events behind queued work are the runtime's own, and no part of any one function's contract.
 */
static bool is_watching(void)
{
    return trial.stage != PREPARING && !(cuh_thread.limits & CUH_IN_OWN_CALLS);
}

static bool on_allocation(void)
{
    return is_watching() && record((Event){.name = ALLOCATION}) != CUDA_SUCCESS;
}

static CUresult on_driver_call(const FakeCall *call)
{
    trial.trace.marks += trial.stage == RELEASING && strcmp(call->name, "cuEventRecord") == 0;
    if (!is_watching() ||
        (strcmp(call->name, "cuCtxGetId") == 0 && !is_among(call->name, trial.subject->calls))) {
        return CUDA_SUCCESS;
    }
    if (host_lock_is_held) {
        trial_complain("%s was called with the host's lock held", call->name);
    }
    bool is_own = trial.stage == CALLING && is_among(call->name, trial.subject->calls);
    if (is_among(call->name, NAMES("cuGetErrorName", "cuGetErrorString")) &&
        !(is_own && trial.subject->is_generated)) {
        return CUDA_SUCCESS;
    }
    const char *operation = trial.subject->operation;
    if (operation != NULL && trial.target != NULL && strcmp(call->name, operation) == 0 &&
        fake_current_context() != trial.target) {
        trial_complain("%s ran outside its context", operation);
    }
    bool is_switch = strcmp(call->name, "cuCtxSetCurrent") == 0 && !is_own;
    CUresult status =
        record((Event){call->name, .is_restoration = is_switch && trial.has_switched});
    if (is_switch) {
        trial.has_switched = !trial.has_switched && status == CUDA_SUCCESS;
    }
    if (trial.expected.capture_is_lost) {
        (void)fake_end_capture(); /* so that an unguarded destroy still goes through */
    }
    bool is_skipped =
        is_among(call->name, trial.subject->skipped) && !is_switch &&
        (is_own ||
         strcmp(call->name, trial.subject->release != NULL ? trial.subject->release : "") == 0);
    return status == CUDA_SUCCESS && is_skipped ? FAKE_SKIP : status;
}

bool trial_omits(const char *name)
{
    return trial.plan.omission != NULL && strcmp(trial.plan.omission->name, name) == 0;
}

bool trial_omits_any(void)
{
    return trial.plan.omission != NULL;
}

CUresult *trial_restore_status(void)
{
    return trial.plan.null_restore_status ? NULL : &trial.restore_status;
}

int *trial_library_status(void)
{
    return trial.plan.null_restore_status ? NULL : &trial.library_status;
}

int64_t *trial_wide_library_status(void)
{
    trial.has_wide_status = true;
    return trial.plan.null_restore_status ? NULL : &trial.wide_library_status;
}

static void *slot_of(const char *name)
{
    for (size_t i = 0; i < CUH_DRIVER_FUNCTION_COUNT; i++) {
        if (strcmp(cuh_driver_functions[i].name, name) == 0) {
            return cuh_driver_functions[i].slot;
        }
    }
    return library_slot(name);
}

/* Swaps `address` with the layer's pointer to the hidden function. */
static void swap_hidden_function(void)
{
    static void *address;
    void *slot = trial.plan.hidden != NULL ? slot_of(trial.plan.hidden) : NULL;
    if (slot != NULL) {
        void *taken = NULL;
        memcpy(&taken, slot, sizeof taken);
        memcpy(slot, &address, sizeof address);
        address = taken;
    }
}

static bool must_spare_captures(int stage)
{
    return !trial.subject->spoils_captures &&
           (stage == RELEASING || !trial.subject->breaks_capture);
}

static void begin_stage(int stage, CUcontext context)
{
    fake_set_current_context(context);
    if (must_spare_captures(stage)) {
        fake_begin_capture();
    }
    host_lock_is_held = true;
    trial.expected.context_is_lost = false;
    trial.stage = stage;
}

static void end_stage(CUcontext context)
{
    bool was_call = trial.stage == CALLING;
    trial.stage = PREPARING;
    CHECK(host_lock_is_held);
    host_lock_is_held = false;
    if (!trial.expected.capture_is_lost && must_spare_captures(was_call ? CALLING : RELEASING)) {
        trial_check(fake_end_capture(), "a capture in progress stays valid");
        CHECK(fake_capture_mode() == CU_STREAM_CAPTURE_MODE_GLOBAL);
    }
    bool may_differ = was_call && (trial.subject->leaves_context_changed ||
                                   (trial.subject->changes_context && trial.expected.may_leak));
    trial_check(may_differ || (fake_current_context() != context) == trial.expected.context_is_lost,
                "the caller's context is current, unless its restoration failed");
    fake_set_current_context(trial.elsewhere);
}

static CUcontext starting_context(void)
{
    return trial.plan.starts_in_target && trial.target != NULL ? trial.target : trial.home;
}

void trial_begin_call(CUcontext target)
{
    arguments_settle();
    bool omits_target = trial.plan.omission != NULL;
    trial.target = omits_target ? NULL : target;
    trial.restore_status = CUDA_ERROR_UNKNOWN;
    trial.wide_library_status = trial.library_status = ~(int)trial.subject->library_success;
    trial.expected.library_status = trial.subject->library_success;
    trial.mark = fake_mark();
    swap_hidden_function();
    begin_stage(CALLING, starting_context());
}

bool trial_end_call(CUresult status)
{
    end_stage(starting_context());
    swap_hidden_function();
    const Omission *omission = trial.plan.omission;
    CUresult expected = trial.plan.hidden != NULL ? CUDA_ERROR_NOT_SUPPORTED
                        : omission != NULL        ? omission->status
                                                  : trial.expected.status;
    if (expected == CUDA_SUCCESS && trial_is_refused(trial.subject)) {
        expected = CUDA_ERROR_NOT_SUPPORTED;
    }
    if (status != expected) {
        trial_complain("it gave %s, not %s", cuh_error_name(status), cuh_error_name(expected));
    }
    if (trial.subject->has_restore_status && !trial.plan.null_restore_status) {
        CHECK(trial.restore_status == trial.expected.restore_status);
    }
    if (trial.subject->has_library_status && !trial.plan.null_restore_status) {
        int64_t given = trial.has_wide_status ? trial.wide_library_status : trial.library_status;
        CHECK(given == trial.expected.library_status);
    }
    trial.gave_nothing = status != CUDA_SUCCESS || (omission != NULL && omission->gives_nothing);
    return status == CUDA_SUCCESS && omission == NULL;
}

void trial_check_output(const char *name, const void *output, size_t size)
{
    const unsigned char *bytes = output;
    size_t zeros = 0;
    size_t poisoned = 0;
    for (size_t i = 0; i < size; i++) {
        zeros += bytes[i] == 0;
        poisoned = bytes[i] == 0xa5 ? poisoned + 1 : poisoned >= POISON_RUN ? poisoned : 0;
    }
    if (trial.gave_nothing ? zeros < size : poisoned >= (size < POISON_RUN ? size : POISON_RUN)) {
        trial_complain("%s is %s", name, trial.gave_nothing ? "not empty" : "left unset");
    }
}

void trial_check_result(bool is_empty)
{
    trial_check(is_empty == trial.gave_nothing, "the handle is empty just when nothing is given");
}

void trial_begin_release(void)
{
    if (home.close != NULL) {
        home.close();
    }
    begin_stage(RELEASING, trial.elsewhere);
    arguments_settle();
}

static void check_reports(void)
{
    const Expected *expected = &trial.expected;
    if (trial.subject->reports) {
        CHECK(recording.report_count == 1 || trial.plan.omission != NULL);
        return;
    }
    if (recording.report_count != expected->report_count) {
        trial_complain("%zu reports, not %zu; the first: %s", recording.report_count,
                       expected->report_count, recording.reports[0].text);
    }
    for (size_t i = 0; i < expected->report_count; i++) {
        if (recording.reports[0].status != expected->reports[i] &&
            recording.reports[1].status != expected->reports[i]) {
            trial_complain("%s was not reported", cuh_error_name(expected->reports[i]));
        }
    }
}

static void fail_with_complaint(void)
{
    const Plan *plan = &trial.plan;
    for (int i = 0; i < trial.trace.count; i++) {
        const Event *event = &trial.trace.events[i];
        bool failed = plan->faults[0] == i + 1 || plan->faults[1] == i + 1;
        fprintf(stderr, "  %s %s%s\n", event->in_release ? "release:" : "call:   ", event->name,
                failed ? " (made to fail)" : "");
    }
    const char *without = plan->omission != NULL ? plan->omission->name : plan->hidden;
    fail_msg("%s%s%s%s: %s", trial.subject->name, without != NULL ? " without " : "",
             without != NULL ? without : "",
             plan->null_restore_status ? " with a null restore_status" : "", trial.complaint);
}

/* What a failed release keeps stays alive on purpose. Letting it go shows that nothing else does.
 */
static void free_leaks(void)
{
    size_t reports = recording.report_count;
    arguments_settle();
    size_t leaks = cuh_pending_free_leaks();
    trial_check(leaks == 0 || trial.expected.may_leak, "nothing leaks unless a release fails");
    recording.report_count = leaks > 0 ? reports : recording.report_count;
}

static int lowest_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

Trace trial_run(const Subject *subject, Plan plan)
{
    fake_reset();
    recording = (Recording){0};
    trial = (struct Trial){.subject = subject, .plan = plan};
    long allocations = allocations_live();
    int free_descriptor = lowest_free_descriptor();
    trial.home = home.open != NULL ? home.open() : (CUcontext)fake_new("CUcontext");
    trial.elsewhere = (CUcontext)fake_new("CUcontext");
    fake_set_current_context(trial.home);
    fake_trust_arguments();
    fake_intercept(on_driver_call, NULL);

    subject->drive();
    end_stage(trial.elsewhere);
    free_leaks();
    arguments_tidy(trial.expected.may_leak);
    check_reports();
    size_t contexts = home.open != NULL ? 1 : 2;
    if (!trial.expected.may_leak && fake_live_objects() != contexts) {
        trial_complain("%zu driver objects leaked", fake_live_objects() - contexts);
    }
    trial_check(trial.left_to_caller || trial.expected.may_leak ||
                    lowest_free_descriptor() == free_descriptor,
                "no file descriptor leaks");
    /* What a leaked user object holds comes back once the driver lets go of it. */
    fake_reset();
    arguments_settle();
    arguments_check_host_objects();
    if (allocations_live() != allocations) {
        trial_complain("%ld allocations leaked", allocations_live() - allocations);
    }
    if (trial.complaint[0] != '\0') {
        fail_with_complaint();
    }
    return trial.trace;
}

int trial_set_up(void **state)
{
    (void)state;
    cuh_Host host = recording_host();
    fake_install();
    fake_on_violation(on_violation);
    if (libraries.load != NULL) {
        libraries.load();
    }
    allocations_intercept(on_allocation);
    return trial.complaint[0] == '\0' && cuh_set_host(&host) == CUDA_SUCCESS &&
                   cuh_init() == CUDA_SUCCESS
               ? 0
               : -1;
}
/* Template revision 0.4.0 */
