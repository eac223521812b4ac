/* Loading the driver and the compiler libraries. */
#include "processes.h"

#include "runtime/steps.h"

#include <pthread.h>
#include <stdlib.h>

static void assert_unusable(CUresult expected, const char *why)
{
    cuh_DriverInfo info = {.size = sizeof info};
    cuh_ContextHandle context;
    cuh_CuLinkHandle link;
    cuh_OpaqueHandle buffer;
    assert_int_equal(cuh_init(), expected);
    assert_int_equal(cuh_get_primary_context(&context, 0), expected);
    assert_int_equal(cuh_create_culink_handle(&link, (CUlinkState)8), expected);
    assert_int_equal(cuh_driver_info(&info), expected);
    assert_non_null(strstr(info.failure, why));
    assert_true(cuh_is_sticky(CUDA_ERROR_ILLEGAL_ADDRESS));
    OK(cuh_make_opaque_malloc(&buffer, malloc(1)));
    cuh_release(&buffer);
}

PROCESS_TEST(no_driver, "cuhandle: cuThing failed: CUDA_ERROR_NOT_READY (600)\n")
{
    unsetenv("CUHANDLE_DRIVER");
    hides_the_driver = true;
    assert_unusable(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "/no/such/library");
    cuh_report_cuda_error("cuThing", CUDA_ERROR_NOT_READY, NULL);
}

PROCESS_TEST(library_has_no_context_where_there_is_no_driver, "")
{
    CUcontext context = (CUcontext)8;
    setenv("CUHANDLE_DRIVER", "/no/such/driver.so", 1);
    OK(cuh_api_context(&context));
    assert_null(context);
}

PROCESS_TEST(named_driver_is_the_only_one_tried_and_only_once, "")
{
    setenv("CUHANDLE_DRIVER", "/no/such/driver.so", 1);
    assert_unusable(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "/no/such/driver.so");
    fake_install();
    assert_int_equal(cuh_init(), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
}

PROCESS_TEST(library_that_is_no_driver, "")
{
    setenv("CUHANDLE_DRIVER", "libm.so.6", 1);
    assert_unusable(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "not a CUDA driver");
}

/* TOOLKIT_STUB names the real one, where the toolkit has it. */
PROCESS_TEST(toolkit_stub, "")
{
    const char *stub = getenv("TOOLKIT_STUB");
    setenv("CUHANDLE_DRIVER", stub != NULL ? stub : beside_program("stub_driver.so"), 1);
    assert_unusable(CUDA_ERROR_STUB_LIBRARY, "stub");
}

PROCESS_TEST(driver_before_12_0, "")
{
    fake_set_version(11080);
    assert_unusable(CUDA_ERROR_NOT_SUPPORTED, "older than");
}

PROCESS_TEST(driver_12_0_refuses_only_what_it_lacks, "")
{
    cuh_DriverInfo info = {.size = sizeof info};
    cuh_GreenCtxHandle green;
    fake_set_version(12000);
    OK(cuh_driver_info(&info));
    assert_true(info.version == 12000 && info.failure == NULL && strstr(info.path, "fake.so"));
    assert_int_equal(info.missing_count, 15);
    assert_string_equal(info.missing[0], "cuCtxCreate");

    assert_int_equal(cuh_create_green_ctx_handle(&green, &(CUdevResource){0}, 1, 0, 0),
                     CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(
        cuh_graph_node_set_params(NULL, &(CUgraphNodeParams){0}, EMPTY(ContextHandle), NULL),
        CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(fake_call_count(NULL), fake_call_count("cuInit"));
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    OK(cuh_keep(stream, context));
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
    assert_int_equal(fake_live_objects(), 0);
}

PROCESS_TEST(create_without_its_destroy_is_refused, "")
{
    cuh_EventHandle event;
    fake_hide("cuEventDestroy");
    fake_hide("cuInit");
    cuh_ContextHandle context = cuh_create_context_handle_ref((CUcontext)fake_new("CUcontext"));
    assert_int_equal(cuh_init(), CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(cuh_create_event_handle(&event, context, 0, 0, 0, 0, 0, NULL),
                     CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(fake_call_count(NULL), fake_call_count("cuInit"));
}

PROCESS_TEST(driver_without_its_plumbing, "cuhandle: cuThing failed: CUDA_ERROR_UNKNOWN (999)\n")
{
    cuh_DevicePtrHandle memory;
    uintptr_t context = fake_new("CUcontext");
    OK(cuCtxSetCurrent((CUcontext)context));
    fake_hide("cuCtxSetCurrent");
    fake_hide("cuGetErrorName");
    fake_hide("cuGetErrorString");
    fake_hide("cuThreadExchangeStreamCaptureMode");
    assert_int_equal(cuh_context_synchronize(cuh_create_context_handle_ref((CUcontext)8), NULL),
                     CUDA_ERROR_NOT_SUPPORTED);
    OK(cuh_deviceptr_alloc_host(&memory, 1));
    cuh_release(&memory);
    fake_delete(context);
    assert_int_equal(fake_live_objects(), 0);
    cuh_report_cuda_error("cuThing", CUDA_ERROR_UNKNOWN, NULL);
}

PROCESS_TEST(newer_driver_with_changed_variants, "")
{
    fake_set_version(99000);
    fake_add_variant("cuEventCreate", 14000);
    fake_add_variant("cuEventDestroy", 4001);
    OK(cuh_init());
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle event = new_event(context);
    OK(cuh_context_synchronize(context, NULL));
    OK(cuh_context_get_device(context, &(CUdevice){0}, NULL));
    cuh_release(&event);
    cuh_release(&context);
    assert_int_equal(fake_live_objects(), 0);
}

static pthread_barrier_t start_line;

static void *make_first_call(void *status)
{
    cuh_ContextHandle context;
    pthread_barrier_wait(&start_line);
    *(CUresult *)status = cuh_get_primary_context(&context, 0);
    cuh_release(&context);
    return NULL;
}

PROCESS_TEST(many_threads_make_the_first_call, "")
{
    pthread_t threads[32];
    CUresult statuses[COUNT_OF(threads)];
    OK(pthread_barrier_init(&start_line, NULL, COUNT_OF(threads)));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        OK(pthread_create(&threads[i], NULL, make_first_call, &statuses[i]));
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        OK(pthread_join(threads[i], NULL));
        OK(statuses[i]);
    }
    assert_int_equal(fake_call_count("cuDevicePrimaryCtxRelease"), COUNT_OF(threads));
}

PROCESS_TEST(code_that_the_table_lacks_passes_through,
             "cuhandle: cuThing failed: CUDA error 1500\n")
{
    cuh_ContextHandle context;
    fake_fail_call(1, (CUresult)1500);
    CUresult status = cuh_get_primary_context(&context, 0);
    assert_true((int)status == 1500 && cuh_error_class(status) == CUH_ERROR_UNKNOWN);
    cuh_report_cuda_error("cuThing", status, NULL);
}

PROCESS_TEST(driver_info_fills_only_the_size_that_the_caller_has, "")
{
    cuh_DriverInfo info = {.size = offsetof(cuh_DriverInfo, version), .version = -1};
    OK(cuh_driver_info(&info));
    assert_true(info.path != NULL && info.version == -1);
    assert_int_equal(cuh_driver_info(NULL), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_driver_info(&(cuh_DriverInfo){0}), CUDA_ERROR_INVALID_VALUE);
}

PROCESS_TEST(primary_context_is_refused_where_its_thread_could_never_release_it, "")
{
    pthread_key_t key;
    cuh_ContextHandle context;
    OK(cuh_init());
    while (pthread_key_create(&key, NULL) == 0) {
    }
    assert_int_equal(cuh_get_primary_context(&context, 0), CUDA_ERROR_OUT_OF_MEMORY);
    assert_int_equal(fake_live_objects(), 0);
}

static void fail_until_initialized(void)
{
    cuh_ContextHandle context;
    assert_int_equal(cuh_get_primary_context(&context, 0), CUDA_ERROR_NOT_INITIALIZED);
    OK(cuh_init());
    OK(cuh_get_primary_context(&context, 0));
}

TEST(fake_needs_cuInit_as_a_driver_does)
{
    starts_uninitialized = true;
    run_in_child(fail_until_initialized, "");
    starts_uninitialized = false;
}

PROCESS_TEST(loading_gives_the_hosts_lock_back, "")
{
    cuh_Host host = recording_host();
    OK(cuh_set_host(&host));
    host_lock_is_held = true;
    OK(cuh_driver_info(&(cuh_DriverInfo){.size = sizeof(cuh_DriverInfo)}));
    assert_true(recording.unlocks == 1 && host_lock_is_held);
}
