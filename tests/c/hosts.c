/* Installing a host, going without one, deferred cleanup under one, and the end of a process. */
#include "processes.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

PROCESS_TEST(host_is_set_once_and_a_bad_table_does_not_count, "")
{
    cuh_Host host = recording_host();
    cuh_Host lopsided = {.size = sizeof host, .unlock = host.unlock};
    assert_int_equal(cuh_set_host(NULL), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_set_host(&(cuh_Host){0}), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_set_host(&(cuh_Host){.size = 12}), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_set_host(&lopsided), CUDA_ERROR_INVALID_VALUE);
    OK(cuh_set_host(&host));
    assert_int_equal(cuh_set_host(&host), CUDA_ERROR_NOT_PERMITTED);
}

static void count_call(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)ptr, (void)size, (void)stream;
    *(int *)owner += 100;
}

PROCESS_TEST(without_a_host_objects_are_not_counted_and_none_can_come_later, "")
{
    int holds = 0;
    cuh_DevicePtrHandle pointer;
    cuh_Host host = recording_host();
    OK(cuh_deviceptr_create_with_deallocator(&pointer, 8, 1, &holds, count_call));
    assert_int_equal(cuh_set_host(&host), CUDA_ERROR_NOT_PERMITTED);
    cuh_release(&pointer);
    assert_int_equal(holds, 100);
}

PROCESS_TEST(older_hosts_table_ends_at_its_size, "cuhandle: to stderr\n")
{
    int holds = 0;
    cuh_OpaqueHandle object;
    cuh_Host host = recording_host();
    host.size = offsetof(cuh_Host, drop);
    OK(cuh_set_host(&host));
    OK(cuh_make_opaque_py(&object, &holds));
    cuh_release(&object);
    assert_int_equal(holds, 1);
    cuh_report_message("to\nstderr");
}

static CUresult require_host_lock(const FakeCall *call)
{
    (void)call;
    return host_lock_is_held ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

PROCESS_TEST(gone_host_keeps_its_lock_and_gets_no_report, "cuhandle: too late\n")
{
    cuh_Host host = recording_host();
    OK(cuh_set_host(&host));
    recording.is_gone = true;
    host_lock_is_held = true;
    fake_intercept(require_host_lock, NULL);
    OK(cuh_init());
    cuh_report_message("too late");
}

#define FAULT ": CUDA_ERROR_ILLEGAL_ADDRESS: an error of the fake driver\n"
#define ORDINARY "cuhandle: cuThing failed: CUDA_ERROR_UNKNOWN: an error of the fake driver\n"

PROCESS_TEST(stderr_gets_each_fatal_pair_once,
             "cuhandle: cuEventDestroy failed" FAULT
             "cuhandle: cuStreamDestroy failed" FAULT ORDINARY ORDINARY)
{
    static cuh_ContextHandle context;
    cuh_EventHandle events[50];
    cuh_StreamHandle streams[COUNT_OF(events)];
    context = new_context(0);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i] = new_event(context);
        streams[i] = new_stream(context);
    }
    fake_go_sticky(CUDA_ERROR_ILLEGAL_ADDRESS);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        cuh_release(&events[i]);
        cuh_release(&streams[i]);
    }
    cuh_report_cuda_error("cuThing", CUDA_ERROR_UNKNOWN, NULL);
    cuh_report_cuda_error("cuThing", CUDA_ERROR_UNKNOWN, NULL);
}

static int requests;
static bool refuses;

static bool schedule_drain(void)
{
    requests++;
    return !refuses;
}

static void install_scheduling_host(void)
{
    cuh_Host host = recording_host();
    host.schedule_drain = schedule_drain;
    OK(cuh_set_host(&host));
}

static void queue_attachment(int *holds)
{
    uintptr_t raw = fake_new("CUgraph");
    cuh_GraphHandle graph;
    OK(cuh_create_graph_handle(&graph, (CUgraph)raw));
    attach(graph, (CUgraphNode)8, holds);
    cuh_release(&graph);
}

PROCESS_TEST(one_request_is_outstanding_until_the_host_drains, "")
{
    int holds = 0;
    install_scheduling_host();
    cuh_retry_deferred_cleanup();
    assert_int_equal(requests, 0);
    queue_attachment(&holds);
    queue_attachment(&holds);
    cuh_retry_deferred_cleanup();
    assert_true(requests == 1 && holds == 2);
    cuh_drain_deferred_cleanup();
    assert_int_equal(holds, 0);

    fake_hold_callbacks(true);
    queue_attachment(&holds);
    assert_int_equal(requests, 1);
    fake_run_callbacks();
    assert_int_equal(requests, 2);
    cuh_drain_deferred_cleanup();
}

PROCESS_TEST(refused_request_loses_nothing_and_is_made_again, "")
{
    int holds = 0;
    install_scheduling_host();
    cuh_GraphHandle graph = new_graph();
    refuses = true;
    queue_attachment(&holds);
    int before = requests;
    cuh_retry_deferred_cleanup();
    assert_int_equal(requests, before + 1);
    cuh_GraphExecHandle exec = new_exec(graph);
    cuh_release(&graph);
    assert_int_equal(requests, before + 2);
    fake_hold_callbacks(true);
    refuses = false;
    cuh_release(&exec);
    assert_true(requests == before + 3 && holds == 1);
    fake_run_callbacks();
    cuh_drain_deferred_cleanup();
    assert_int_equal(holds, 0);
}

PROCESS_TEST(draining_stops_for_good_once_the_host_is_gone, "")
{
    static int holds;
    install_scheduling_host();
    recording.is_gone = false;
    queue_attachment(&holds);
    recording.is_gone = true;
    cuh_drain_deferred_cleanup();
    recording.is_gone = false;
    cuh_drain_deferred_cleanup();
    cuh_retry_deferred_cleanup();
    assert_true(holds == 1 && requests == 1);
}

PROCESS_TEST(without_a_host_the_callback_only_queues_and_a_retry_drains, "")
{
    cuh_GraphHandle graph = new_graph();
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_OpaqueHandle owner = cuh_as_opaque(pool);
    cuh_PreparedAttachment prepared;
    OK(cuh_graph_prepare_attachment(graph, owner, owner, &prepared));
    cuh_release(&pool);
    cuh_release(&owner);
    cuh_release(&prepared);
    assert_int_equal(fake_live_objects(), 2);
    cuh_retry_deferred_cleanup();
    assert_int_equal(fake_live_objects(), 1);
    cuh_release(&graph);
}

static cuh_StreamHandle left_for_exit;
static pthread_barrier_t has_handles;

static void release_at_exit(void)
{
    fake_go_sticky(CUDA_ERROR_DEINITIALIZED);
    cuh_release(&left_for_exit);
}

static void *keep_working(void *unused)
{
    cuh_ContextHandle context;
    cuh_EventHandle event = {0};
    OK(cuh_get_primary_context(&context, 1));
    pthread_barrier_wait(&has_handles);
    for (;;) {
        cuh_release(&event);
        (void)!cuh_create_event_handle(&event, context, 0, 0, 0, 0, 0, NULL);
    }
    return unused;
}

PROCESS_TEST(exit_is_silent_with_handles_in_caches_threads_and_handlers, "")
{
    cuh_ContextHandle context;
    pthread_t thread;
    OK(atexit(release_at_exit));
    OK(cuh_get_primary_context(&context, 0));
    left_for_exit = new_stream(context);
    cuh_release(&context);
    OK(pthread_barrier_init(&has_handles, NULL, 2));
    OK(pthread_create(&thread, NULL, keep_working, NULL));
    OK(pthread_detach(thread));
    pthread_barrier_wait(&has_handles);
}

static void use_and_unload_plugin(void *exec)
{
    void *plugin = dlopen(beside_program("plugin.so"), RTLD_NOW);
    assert_non_null(plugin);
    CUresult (*start)(CUgraph, CUgraphExec *) =
        (__typeof__(start))(uintptr_t)dlsym(plugin, "plugin_start");
    uintptr_t context = fake_new("CUcontext");
    fake_set_current_context((CUcontext)context);
    OK(start((CUgraph)fake_new("CUgraph"), exec));
    fake_set_current_context(NULL);
    OK(dlclose(plugin));
}

PROCESS_TEST(thread_exit_and_driver_callbacks_outlive_an_unloaded_plugin, "")
{
    CUgraphExec exec = NULL;
    on_another_thread(use_and_unload_plugin, &exec);
    assert_int_equal(fake_call_count("cuDevicePrimaryCtxRelease"), 1);
    fake_delete((uintptr_t)exec);
}
