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

TEST(destroy_in_the_wrong_context_and_parent_before_child)
{
    CUcontext context = NULL;
    CUsurfObject surface = 0;
    OK(cuh_driver.DevicePrimaryCtxRetain(&context, 0));
    fake_set_current_context(context);
    OK(cuh_driver.SurfObjectCreate(&surface, &(CUDA_RESOURCE_DESC){0}));
    fake_set_current_context(NULL);
    ASSERT_VIOLATION(cuh_driver.SurfObjectDestroy(surface), "wrong context");
    ASSERT_VIOLATION(cuh_driver.DevicePrimaryCtxRelease(0), "before its child");
    fake_delete(surface);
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
    call_variant(2000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
}

TEST(unguarded_free_invalidates_a_capture)
{
    void *memory = NULL;
    OK(cuh_driver.MemAllocHost(&memory, 1));
    fake_begin_capture();
    assert_int_equal(cuh_driver.MemFreeHost(memory), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_false(fake_end_capture());
    OK(cuh_driver.MemFreeHost(memory));
}
