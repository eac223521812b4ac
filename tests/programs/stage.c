/* Runs the acts, and judges the outcome: the bytes, the waits, the reports, and what is left. */
#include "stage.h"

#include "fake/fake.h"

#include <cuhandle_tracking.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_RESULTS ((size_t)2 * MOST_THREADS * MOST_STEPS)
#define MICROSECONDS_IN_A_TICK 100

struct Stage stage = {.mutex = PTHREAD_MUTEX_INITIALIZER, .captures = PTHREAD_RWLOCK_INITIALIZER};

/* This is what holds on the cleanup thread, which is the only one that sets nothing. */
_Thread_local unsigned allowed = MAY_RUN_USER_CODE;

static unsigned *results;
static unsigned expected[MOST_RESULTS];
static atomic_size_t result_count;
static atomic_int witnesses;
static atomic_int running;
static cuh_GraphExecHandle late_execs[MOST_RESULTS];
static atomic_size_t late_count;

static void require(bool holds, const char *what, const char *detail)
{
    if (!holds) {
        fprintf(stderr, "%s%s\n", what, detail);
        _exit(EXIT_FAILURE);
    }
}

static void on_report(const char *text, CUresult status)
{
    (void)status;
    require(false, "a report: ", text);
}

/* cuMemFree does not wait for a pool's memory, and nothing waits for an event that is done. */
static bool returns_at_once(const FakeCall *call)
{
    CUmemoryPool pool = NULL;
    if (strcmp(call->name, "cuMemFree") == 0) {
        (void)RAW(cuPointerGetAttribute)(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                                         call->arguments[0]);
    }
    return pool != NULL || (strcmp(call->name, "cuEventSynchronize") == 0 &&
                            RAW(cuEventQuery)((CUevent)call->arguments[0]) == CUDA_SUCCESS);
}

static CUresult watch_for_waits(const FakeCall *call)
{
    static const char *const waiting[] = {"cuCtxSynchronize", "cuEventSynchronize", "cuMemFree",
                                          "cuMemFreeHost", "cuStreamSynchronize"};
    for (size_t i = 0; i < COUNT_OF(waiting) && !(allowed & MAY_WAIT); i++) {
        require(strcmp(call->name, waiting[i]) != 0 || returns_at_once(call),
                "a wait outside the table: ", call->name);
    }
    return CUDA_SUCCESS;
}

static void end_witness(void *unused)
{
    (void)unused;
    require(allowed & MAY_RUN_USER_CODE, "the program's own code ran outside the table", "");
    witnesses--;
}

cuh_OpaqueHandle stage_new_witness(void)
{
    cuh_OpaqueHandle witness;
    witnesses++;
    MUST(cuh_make_opaque_with_deleter(&witness, &witnesses, end_witness));
    return witness;
}

CUdeviceptr stage_expect(unsigned value)
{
    size_t index = result_count++;
    expected[index] = value;
    results[index] = 0;
    return (uintptr_t)&results[index];
}

void stage_release_after_the_act(cuh_GraphExecHandle exec)
{
    late_execs[late_count++] = cuh_retain(exec);
}

static void *act_out(void *script)
{
    allowed = MAY_WAIT | MAY_RUN_USER_CODE;
    script_run(script);
    running--;
    return NULL;
}

static void run_threads(const Act *act)
{
    pthread_t threads[MOST_THREADS];
    running = MOST_THREADS;
    for (size_t i = 0; i < MOST_THREADS; i++) {
        require(pthread_create(&threads[i], NULL, act_out, (void *)&act->scripts[i]) == 0,
                "no thread", "");
    }
    while (running > 0) {
        usleep(MICROSECONDS_IN_A_TICK);
        ++*stage.clock;
    }
    *stage.clock += 1000;
    for (size_t i = 0; i < MOST_THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

void CUDA_CB stage_do_nothing(void *unused)
{
    (void)unused;
}

/*
 * With raw calls too, driver 580 deadlocks at the exit of a thread whose per-thread stream has had
 * pool memory and is still busy, unless the context has had a host function.
 */
static void avoid_the_drivers_deadlock(void)
{
    MUST(RAW(cuLaunchHostFunc)(NULL, stage_do_nothing, NULL));
    MUST(RAW(cuCtxSynchronize)());
}

static void run_act(const Act *act)
{
    cuh_ContextHandle context;
    MUST(cuh_get_primary_context(&context, 0));
    device_set_context(context.raw);
    MUST(RAW(cuMemAllocHost)((void **)&results, (MOST_RESULTS + 1) * sizeof *results));
    stage.clock = (atomic_uint *)&results[MOST_RESULTS];
    *stage.clock = 0;
    result_count = 0;
    avoid_the_drivers_deadlock();
    run_threads(act);
    MUST(RAW(cuCtxSynchronize)());
    for (size_t i = 0; i < result_count; i++) {
        require(results[i] == expected[i], "a copy has read the wrong bytes", "");
    }
    if (late_count > 0) {
        cuh_prepare_for_reset(); /* so that the cleanup thread has no pool to wait for meanwhile */
    }
    while (late_count > 0) {
        cuh_GraphExecHandle exec = late_execs[--late_count];
        cuh_release(&exec);
    }
    MUST(RAW(cuMemFreeHost)(results));
    cuh_release(&context);
    if (act->ends_in_reset) {
        /* No thread may be in the driver during a reset, and that holds for the cleanup thread too.
         */
        if (act->warns_of_reset || stage.program->has_cleanup_thread) {
            cuh_prepare_for_reset();
        }
        MUST(RAW(cuDevicePrimaryCtxReset)(0));
        stage.life++;
    }
}

static void complain_of_handle(const cuh_LiveHandle *handle, void *unused)
{
    (void)unused;
    require(false, "this is left alive: ", handle->function);
}

#define FAKE(name) ((CUH_TYPE_OF(&(name)))(uintptr_t)device_symbol(#name))

void program_run(const Program *program)
{
    allowed = MAY_WAIT | MAY_RUN_USER_CODE;
    stage.program = program;
    MUST(cuh_set_host(&(cuh_Host){.size = sizeof(cuh_Host), .report = on_report}));
    if (program->tracks) {
        cuh_track_handles(false);
    }
    device_start();
    if (device_is_fake()) {
        FAKE(fake_intercept)(watch_for_waits, NULL);
    }
    if (program->has_cleanup_thread) {
        MUST(cuh_start_cleanup_thread());
    }
    for (size_t i = 0; i < MOST_ACTS; i++) {
        run_act(&program->acts[i]);
    }
    for (size_t i = 0; i < SLOTS; i++) {
        cuh_release(&stage.mailboxes[i].memory);
        cuh_release(&stage.mailboxes[i].ready);
    }
    /* The driver ends a user object on a thread of its own, some time later. */
    for (int tries = 0; tries == 0 || (witnesses > 0 && tries < 1000); tries++) {
        usleep(tries > 0 ? 1000 : 0);
        cuh_prepare_for_reset();
    }
    require(witnesses == 0, "an owner is left alive", "");
    if (program->tracks) {
        MUST(cuh_visit_live_handles(complain_of_handle, NULL));
    }
    require(!device_is_fake() || FAKE(fake_live_objects)() == 0, "a driver object is left alive",
            "");
}
