/* The fake driver objects to each kind of misuse, or every other test would prove little. */
#include "runtime/driver.h"
#include "support.h"

#include <stdio.h>

static char violation[256];

static void note_violation(const char *message)
{
    snprintf(violation, sizeof violation, "%s", message);
}

#define ASSERT_VIOLATION(call, words)                                                              \
    do {                                                                                           \
        violation[0] = '\0';                                                                       \
        fake_on_violation(note_violation);                                                         \
        CUresult status = (call);                                                                  \
        fake_on_violation(NULL);                                                                   \
        assert_int_not_equal(status, CUDA_SUCCESS);                                                \
        assert_non_null(strstr(violation, words));                                                 \
    } while (0)

TEST(double_destroy_and_use_after_destroy)
{
    CUstream stream = (CUstream)fake_new("CUstream");
    OK(cuh_driver.StreamDestroy(stream));
    ASSERT_VIOLATION(cuh_driver.StreamDestroy(stream), "not a live CUstream");
    ASSERT_VIOLATION(cuh_driver.MemAllocAsync(&(CUdeviceptr){0}, 1, stream), "not a live CUstream");
    assert_int_equal(fake_new("CUevent"), (uintptr_t)stream);
    ASSERT_VIOLATION(cuh_driver.StreamDestroy(stream), "not a live CUstream");
    fake_delete((uintptr_t)stream);
}

static CUcontext enter_new_context(void)
{
    CUcontext context = (CUcontext)fake_new("CUcontext");
    fake_set_current_context(context);
    return context;
}

TEST(destroy_in_the_wrong_context_or_in_none)
{
    CUcontext own = enter_new_context();
    CUsurfObject surface = 0;
    OK(cuSurfObjectCreate(&surface, &(CUDA_RESOURCE_DESC){0}));
    CUcontext other = enter_new_context();
    ASSERT_VIOLATION(cuSurfObjectDestroy(surface), "wrong context");
    fake_set_current_context(NULL);
    assert_int_equal(cuSurfObjectDestroy(surface), CUDA_ERROR_INVALID_CONTEXT);
    assert_int_equal(cuEventCreate(&(CUevent){0}, 0), CUDA_ERROR_INVALID_CONTEXT);
    fake_delete((uintptr_t)own);
    fake_delete((uintptr_t)other);
}

TEST(context_takes_its_resources_with_it)
{
    CUcontext context = enter_new_context();
    CUevent event = NULL;
    OK(cuEventCreate(&event, 0));
    fake_delete((uintptr_t)context);
    ASSERT_VIOLATION(cuEventDestroy(event), "not a live CUevent");
}

TEST(wrong_destroy_wrong_size_and_parent_before_child)
{
    CUcontext context = enter_new_context();
    void *page_locked = NULL;
    CUdeviceptr range = 0;
    OK(cuMemAllocHost(&page_locked, 1));
    ASSERT_VIOLATION(cuMemFree((CUdeviceptr)page_locked),
                     "page-locked memory, which this call does not end");
    OK(cuMemAddressReserve(&range, 8192, 4096, 0, 0));
    ASSERT_VIOLATION(cuMemAddressFree(range, 4096), "other arguments");
    ASSERT_VIOLATION(cuMemsetD8(range, 0, 1), "not live device memory");
    OK(cuMemMap(range + 4096, 4096, 0, 0, 0));
    OK(cuMemsetD8(range + 4096, 0, 4096));
    ASSERT_VIOLATION(cuMemsetD8(range + 4096, 0, 4097), "not live device memory");
    ASSERT_VIOLATION(cuMemAddressFree(range, 8192), "before its child");
    OK(cuCtxSynchronize());
    OK(cuMemUnmap(range + 4096, 4096));
    fake_delete((uintptr_t)context);
}

TEST(unmapping_under_running_work_faults_the_device)
{
    CUcontext context = enter_new_context();
    CUdeviceptr range = 0;
    OK(cuMemAddressReserve(&range, 4096, 0, 0, 0));
    OK(cuMemMap(range, 4096, 0, 0, 0));
    fake_start_work(NULL, 0);
    OK(cuMemsetD8Async(range, 0, 1, NULL));
    OK(cuMemUnmap(range, 4096));
    ASSERT_VIOLATION(cuCtxSynchronize(), "is not ordered after their use by cuMemsetD8Async");
    assert_int_equal(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
    fake_delete(range);
    fake_delete((uintptr_t)context);
}

TEST(contexts_are_a_stack)
{
    CUcontext bottom = enter_new_context();
    CUcontext made = NULL;
    CUcontext popped = NULL;
#if CUDA_VERSION >= 13000
    OK(cuCtxCreate(&made, NULL, 0, 0));
#else
    OK(cuCtxPushCurrent(made = (CUcontext)fake_new("CUcontext")));
#endif
    OK(cuCtxPushCurrent(bottom));
    OK(cuCtxPopCurrent(&popped));
    assert_true(popped == bottom && fake_current_context() == made);
    OK(cuCtxPopCurrent(NULL));
    assert_ptr_equal(fake_current_context(), bottom);
    OK(cuCtxDestroy(made));
    fake_delete((uintptr_t)bottom);
}

static void call_variant(int version, cuuint64_t flags)
{
    void *address = NULL;
    OK(cuGetProcAddress("cuCtxSynchronize", &address, version, flags, NULL));
    ASSERT_VIOLATION(((CUresult(*)(void))(uintptr_t)address)(), "wrong ABI variant");
}

TEST(call_through_another_variant)
{
    fake_add_variant("cuCtxSynchronize", 12000);
    call_variant(12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
}

TEST(unguarded_free_invalidates_a_capture)
{
    CUcontext context = enter_new_context();
    void *memory = NULL;
    OK(cuh_driver.MemAllocHost(&memory, 1));
    fake_begin_capture();
    assert_int_equal(cuh_driver.MemFreeHost(memory), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_false(fake_end_capture());
    OK(cuh_driver.MemFreeHost(memory));
    fake_delete((uintptr_t)context);
}
