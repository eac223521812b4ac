/* Contexts, running in one, and the identity of streams, events and kernels. */
#include "support.h"

TEST(primary_context_is_retained_once_per_thread_and_device)
{
    cuh_ContextHandle first, again, other;
    OK(cuh_get_primary_context(&first, 0));
    OK(cuh_get_primary_context(&other, 1));
    ASSERT_CALLS("DevicePrimaryCtxRetain DevicePrimaryCtxRetain");
    OK(cuh_get_primary_context(&again, 0));
    assert_ptr_equal(again.box, first.box);
    assert_ptr_not_equal(other.raw, first.raw);
    assert_null(fake_current_context());
    cuh_release(&first);
    cuh_release(&again);
    ASSERT_CALLS("");
    cuh_cache_clearer();
    ASSERT_CALLS("DevicePrimaryCtxRelease");
    cuh_release(&other);
    ASSERT_CALLS("DevicePrimaryCtxRelease");
    assert_int_equal(argument_of("cuDevicePrimaryCtxRelease", 0), 1);
}

TEST(failure_to_retain_is_not_cached)
{
    cuh_ContextHandle context;
    fake_fail_call(1, CUDA_ERROR_NO_DEVICE);
    assert_int_equal(cuh_get_primary_context(&context, 0), CUDA_ERROR_NO_DEVICE);
    OK(cuh_get_primary_context(&context, 0));
    ASSERT_CALLS("DevicePrimaryCtxRetain DevicePrimaryCtxRetain");
    cuh_release(&context);
}

static void get_primary(void *out)
{
    OK(cuh_get_primary_context(out, 0));
}

TEST(each_thread_has_its_own_handle_and_finds_it_first)
{
    cuh_ContextHandle mine, theirs, current;
    get_primary(&mine);
    on_another_thread(get_primary, &theirs);
    assert_true(mine.raw == theirs.raw && mine.box != theirs.box);
    ASSERT_SAME(cuh_create_context_handle_ref(mine.raw), theirs);
    fake_set_current_context(mine.raw);
    OK(cuh_get_current_context(&current));
    assert_ptr_equal(current.box, mine.box);
    cuh_release(&current);

    calls();
    cuh_release(&mine);
    cuh_cache_clearer();
    ASSERT_SAME(cuh_create_context_handle_ref(theirs.raw), theirs);
    OK(cuh_get_current_context(&current));
    assert_ptr_equal(current.box, theirs.box);
    cuh_release(&current);
    cuh_release(&theirs);
    ASSERT_CALLS("DevicePrimaryCtxRelease CtxGetCurrent DevicePrimaryCtxRelease");
}

static void retain_many(void *copies)
{
    cuh_ContextHandle *all = copies;
    for (size_t i = 1; i < 3000; i++) {
        all[i] = cuh_retain(all[0]);
    }
}

TEST(references_taken_elsewhere_can_all_be_dropped_by_the_caching_thread)
{
    static cuh_ContextHandle copies[3000];
    get_primary(&copies[0]);
    on_another_thread(retain_many, copies);
    for (size_t i = 1; i < COUNT_OF(copies); i++) {
        cuh_release(&copies[i]);
    }
    cuh_cache_clearer();
    ASSERT_CALLS("DevicePrimaryCtxRetain");
    cuh_release(&copies[0]);
    ASSERT_CALLS("DevicePrimaryCtxRelease");
}

TEST(no_current_context_is_success_with_an_empty_handle)
{
    cuh_ContextHandle current = cuh_create_context_handle_ref((CUcontext)8);
    OK(cuh_get_current_context(&current));
    assert_true(cuh_is_empty(current));
}

TEST(primary_context_is_not_released_once_the_host_is_gone)
{
    cuh_ContextHandle context = new_context(0);
    CUcontext raw = context.raw;
    recording.is_gone = true;
    cuh_release(&context);
    ASSERT_CALLS("DevicePrimaryCtxRetain");
    fake_delete((uintptr_t)raw);
}

TEST(green_stream_needs_no_switch_and_keeps_the_green_context)
{
    cuh_GreenCtxHandle green;
    cuh_ContextHandle context, again;
    OK(cuh_create_green_ctx_handle(&green, &(CUdevResource){0}, 1, 2, 3));
    assert_int_equal(argument_of("cuGreenCtxCreate", 2), 2);
    assert_int_equal(argument_of("cuGreenCtxCreate", 3), 3);
    OK(cuh_create_context_handle_from_green_ctx(&context, green));
    OK(cuh_create_context_handle_from_green_ctx(&again, green));
    assert_ptr_equal(again.box, context.box);
    ASSERT_SAME(cuh_get_context_green_ctx(context), green);
    calls();
    cuh_StreamHandle stream = new_stream(context);
    cuh_release(&green);
    cuh_release(&again);
    cuh_release(&context);
    ASSERT_CALLS("GreenCtxStreamCreate");
    cuh_release(&stream);
    ASSERT_CALLS("StreamDestroy GreenCtxDestroy");
}

TEST(context_from_a_green_one_never_reuses_a_plain_handle)
{
    cuh_ContextHandle stale = new_context(0);
    cuh_ContextHandle context;
    fake_delete((uintptr_t)stale.raw);
    cuh_GreenCtxHandle green = cuh_create_green_ctx_handle_ref((CUgreenCtx)fake_new("CUgreenCtx"));
    OK(cuh_create_context_handle_from_green_ctx(&context, green));
    assert_true(context.raw == stale.raw && context.box != stale.box);
    assert_ptr_equal(cuh_get_context_green_ctx(context).raw, green.raw);
    recording.is_gone = true;
    cuh_release(&stale);
    cuh_release(&context);
    fake_delete((uintptr_t)green.raw);
}

TEST(a_current_target_is_not_switched_to_and_a_null_previous_is_restored)
{
    cuh_ContextHandle context = new_context(0);
    calls();
    OK(cuh_context_synchronize(context, NULL));
    ASSERT_CALLS("CtxGetCurrent CtxSetCurrent CtxSynchronize CtxSetCurrent");
    assert_null(fake_current_context());
    fake_set_current_context(context.raw);
    OK(cuh_context_synchronize(context, NULL));
    ASSERT_CALLS("CtxGetCurrent CtxSynchronize");
    cuh_release(&context);
}

/* The fault that this layer exists for: a stored error that surfaces in an unrelated call. */
TEST(failed_restoration_reaches_its_own_caller_and_no_later_one)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle event;
    CUresult restore = CUDA_SUCCESS;
    calls();
    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_CONTEXT_IS_DESTROYED);
    assert_int_equal(cuh_create_event_handle(&event, context, 0, true, false, false, 0, &restore),
                     CUDA_ERROR_CONTEXT_IS_DESTROYED);
    assert_int_equal(restore, CUDA_ERROR_CONTEXT_IS_DESTROYED);
    assert_true(cuh_is_empty(event));
    ASSERT_CALLS("CtxGetCurrent CtxSetCurrent EventCreate EventDestroy");
    assert_ptr_equal(fake_current_context(), context.raw);

    CUdevice device = 0;
    fake_set_current_context(NULL);
    fake_fail_function("cuCtxGetDevice", CUDA_ERROR_CONTEXT_IS_DESTROYED);
    assert_int_equal(cuh_context_get_device(context, &device, &restore),
                     CUDA_ERROR_CONTEXT_IS_DESTROYED);
    assert_int_equal(restore, CUDA_SUCCESS);
    assert_int_equal(recording.report_count, 0);

    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_context_synchronize(context, NULL), CUDA_ERROR_UNKNOWN);
    take_report(CUDA_ERROR_UNKNOWN, "the thread's context was not restored");
    cuh_release(&context);
}

static void synchronize(void *context)
{
    OK(cuh_context_synchronize(*(cuh_ContextHandle *)context, NULL));
}

TEST(armed_fault_waits_for_this_threads_next_real_restoration)
{
    cuh_ContextHandle context = new_context(0);
    CUresult restore = CUDA_SUCCESS;
    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_UNKNOWN);
    on_another_thread(synchronize, &context);
    fake_set_current_context(context.raw);
    synchronize(&context);
    fake_set_current_context(NULL);
    assert_int_equal(cuh_context_synchronize(context, &restore), CUDA_ERROR_UNKNOWN);

    fake_set_current_context(NULL);
    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_UNKNOWN);
    cuh_set_context_restore_fault_for_testing(CUDA_SUCCESS);
    synchronize(&context);
    cuh_release(&context);
}

TEST(stream_with_owner_prefers_a_registered_stream_then_the_owner)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle made = new_stream(context);
    cuh_StreamHandle first, second;
    OK(cuh_create_stream_handle_with_owner(&first, made.raw, &holds));
    assert_true(first.box == made.box && holds == 0);
    cuh_release(&first);

    OK(cuh_create_stream_handle_with_owner(&first, (CUstream)64, &holds));
    OK(cuh_create_stream_handle_with_owner(&second, (CUstream)64, &holds));
    assert_true(first.box != second.box && holds == 2);
    ASSERT_BORROWED(cuh_create_stream_handle_ref((CUstream)64));
    cuh_release(&first);
    assert_int_equal(holds, 1);

    recording.is_gone = true;
    OK(cuh_create_stream_handle_with_owner(&first, (CUstream)64, &holds));
    ASSERT_BORROWED(first);
    cuh_release(&second);
    assert_int_equal(holds, 1);
    cuh_release(&made);
    recording.is_gone = false;
    cuh_release(&context);
}

TEST(default_tokens_are_borrowed_and_a_bound_one_is_unregistered)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle bound;
    assert_ptr_equal(cuh_as_cu(cuh_get_legacy_stream()), CU_STREAM_LEGACY);
    assert_ptr_equal(cuh_as_cu(cuh_get_per_thread_stream()), CU_STREAM_PER_THREAD);
    assert_false(cuh_is_empty(cuh_create_stream_handle_ref(NULL)));
    assert_false(cuh_is_empty(cuh_create_fd_handle_ref(0)));
    OK(cuh_create_context_bound_legacy_stream(&bound, context));
    assert_ptr_equal(bound.raw, CU_STREAM_LEGACY);
    ASSERT_SAME(cuh_get_stream_context(bound), context);
    ASSERT_BORROWED(cuh_create_stream_handle_ref(CU_STREAM_LEGACY));
    cuh_release(&context);
    cuh_release(&bound);
}

static void assert_event(cuh_EventHandle event, int timing, int blocking, int ipc, int device)
{
    assert_int_equal(cuh_get_event_timing_enabled(event), timing);
    assert_int_equal(cuh_get_event_is_blocking_sync(event), blocking);
    assert_int_equal(cuh_get_event_ipc_enabled(event), ipc);
    assert_int_equal(cuh_get_event_device_id(event), device);
}

TEST(events_keep_their_metadata_through_the_driver)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle events[6];
    for (int i = 0; i < 3; i++) {
        OK(cuh_create_event_handle(&events[i], context, 6, i == 0, i == 1, i == 2, 5, NULL));
        cuh_EventHandle found = cuh_create_event_handle_ref(events[i].raw);
        assert_event(found, i == 0, i == 1, i == 2, 5);
        cuh_release(&found);
    }
    assert_int_equal(argument_of("cuEventCreate", 1), 6);
    OK(cuh_create_event_handle_for_stream(&events[3], stream.raw, CU_EVENT_BLOCKING_SYNC, NULL));
    fake_set_current_context(context.raw);
    OK(cuh_create_event_handle_noctx(&events[5], CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    assert_event(events[5], false, false, true, -1);
    cuh_release(&events[5]);
    OK(cuh_create_event_handle_ipc(&events[4], &(CUipcEventHandle){0}, true));
    assert_event(events[3], true, true, false, -1);
    assert_event(events[4], false, true, true, -1);
    assert_event(cuh_create_event_handle_ref((CUevent)8), false, false, false, -1);
    ASSERT_SAME(cuh_get_event_context(events[3]), context);
    ASSERT_SAME(cuh_get_event_context(events[4]), EMPTY(ContextHandle));

    calls();
    cuh_release(&stream);
    ASSERT_CALLS("StreamDestroy");
    cuh_release(&context);
    for (int i = 0; i < 5; i++) {
        cuh_release(&events[i]);
    }
}

static CUresult forget_stream_context(const FakeCall *call)
{
    if (strcmp(call->name, "cuStreamGetCtx") == 0) {
        *(CUcontext *)call->arguments[1] = NULL;
    }
    return CUDA_SUCCESS;
}

TEST(event_for_a_stream_without_a_context_is_refused)
{
    cuh_EventHandle event;
    uintptr_t stream = fake_new("CUstream");
    fake_intercept(NULL, forget_stream_context);
    assert_int_equal(cuh_create_event_handle_for_stream(&event, (CUstream)stream, 0, NULL),
                     CUDA_ERROR_INVALID_CONTEXT);
    fake_delete(stream);
}

TEST(superseded_stream_and_event_skip_their_destroy)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle old_stream = new_stream(context);
    cuh_EventHandle old_event = new_event(context);
    fake_delete((uintptr_t)old_event.raw);
    fake_delete((uintptr_t)old_stream.raw);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle event = new_event(context);
    assert_true(stream.raw == old_stream.raw && stream.box != old_stream.box);
    assert_true(event.raw == old_event.raw && event.box != old_event.box);

    calls();
    cuh_release(&old_stream);
    cuh_release(&old_event);
    ASSERT_CALLS("");
    ASSERT_SAME(cuh_create_stream_handle_ref(stream.raw), stream);
    ASSERT_SAME(cuh_create_event_handle_ref(event.raw), event);
    CUstream raw = stream.raw;
    cuh_release(&stream);
    cuh_release(&event);
    ASSERT_CALLS("StreamDestroy EventDestroy");
    ASSERT_BORROWED(cuh_create_stream_handle_ref(raw));
    cuh_release(&context);
}

TEST(kernel_keeps_its_library_which_is_never_unloaded)
{
    cuh_LibraryHandle library;
    cuh_KernelHandle first, second;
    const char *name = "kernel";
    OK(cuh_create_library_handle_from_data(&library, "code"));
    OK(cuh_create_kernel_handle(&first, library, name));
    OK(cuh_create_kernel_handle(&second, library, name));
    assert_true(first.raw == second.raw && first.box != second.box);
    cuh_release(&first);
    ASSERT_SAME(cuh_create_kernel_handle_ref(second.raw), second);
    ASSERT_SAME(cuh_get_kernel_library(second), library);
    cuh_release(&library);
    cuh_release(&second);
    ASSERT_CALLS("LibraryLoadData LibraryGetKernel LibraryGetKernel");
}

TEST(events_of_every_factory_skip_their_destroy_once_superseded)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle events[5];
    OK(cuh_create_event_handle_for_stream(&events[0], stream.raw, 0, NULL));
    fake_delete((uintptr_t)events[0].raw);
    fake_set_current_context(context.raw);
    OK(cuh_create_event_handle_ipc(&events[1], &(CUipcEventHandle){0}, false));
    fake_delete((uintptr_t)events[1].raw);
    OK(cuh_create_event(&events[2], context, 0, NULL));
    fake_delete((uintptr_t)events[2].raw);
    OK(cuh_create_event_handle_noctx(&events[3], 0));
    fake_delete((uintptr_t)events[3].raw);
    events[4] = new_event(context);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        cuh_release(&events[i]);
        assert_int_equal(fake_call_count("cuEventDestroy"), i == 4);
    }
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(init_and_driver_info_give_the_hosts_lock_back)
{
    OK(cuh_init());
    assert_true(host_lock_is_held);
    OK(cuh_driver_info(&(cuh_DriverInfo){.size = sizeof(cuh_DriverInfo)}));
    assert_true(host_lock_is_held);
}
