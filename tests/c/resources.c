/* Arrays, textures, the compiler libraries, descriptors, and what a failed release reports. */
#include "support.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

static const CUDA_ARRAY3D_DESCRIPTOR shape;
static const CUDA_RESOURCE_DESC resource;
static const CUDA_TEXTURE_DESC sampling;

#define IN_CONTEXT(call) "CtxGetCurrent CtxSetCurrent ~ " call " ~ CtxSetCurrent"

TEST(textures_and_surfaces_end_in_their_context_and_before_their_backing)
{
    cuh_ContextHandle context = new_context(0);
    cuh_OpaqueArrayHandle array;
    cuh_MipmappedArrayHandle mipmap;
    cuh_DevicePtrHandle memory;
    cuh_TexObjectHandle textures[3];
    cuh_SurfObjectHandle surface;
    OK(cuh_create_array_handle(&array, context, &shape, NULL));
    OK(cuh_create_mipmapped_array_handle(&mipmap, context, &shape, 2, NULL));
    memory = new_host_memory(context);
    OK(cuh_create_tex_object_handle_array(&textures[0], context, &resource, &sampling, array,
                                          NULL));
    OK(cuh_create_tex_object_handle_mipmap(&textures[1], context, &resource, &sampling, mipmap,
                                           NULL));
    OK(cuh_create_tex_object_handle_linear(&textures[2], context, &resource, &sampling, memory,
                                           NULL));
    OK(cuh_create_surf_object_handle(&surface, context, &resource, array, NULL));
    assert_int_equal(argument_of("cuTexObjectCreate", 3), 0);
    calls();
    cuh_release(&context);
    cuh_release(&array);
    cuh_release(&mipmap);
    cuh_release(&memory);
    cuh_release(&textures[0]);
    ASSERT_CALLS(IN_CONTEXT("TexObjectDestroy"));
    cuh_release(&surface);
    ASSERT_CALLS(IN_CONTEXT("SurfObjectDestroy") " ~ ArrayDestroy ~");
    cuh_release(&textures[1]);
    ASSERT_CALLS(IN_CONTEXT("TexObjectDestroy") " ~ MipmappedArrayDestroy ~");
    cuh_release(&textures[2]);
    ASSERT_CALLS(IN_CONTEXT("TexObjectDestroy") " ~ MemFreeHost ~ DevicePrimaryCtxRelease");
}

static CUresult lose_context_after_create(const FakeCall *call)
{
    if (strcmp(call->name, "cuSurfObjectCreate") == 0) {
        fake_set_current_context(NULL);
    }
    return CUDA_SUCCESS;
}

TEST(surface_is_leaked_rather_than_undone_in_another_context)
{
    cuh_ContextHandle context = new_context(0);
    cuh_SurfObjectHandle surface;
    fake_intercept(NULL, lose_context_after_create);
    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_UNKNOWN);
    CUresult restore = CUDA_SUCCESS;
    assert_int_equal(cuh_create_surf_object_handle(&surface, context, &resource,
                                                   EMPTY(OpaqueArrayHandle), &restore),
                     CUDA_ERROR_UNKNOWN);
    take_report(CUDA_ERROR_INVALID_CONTEXT, "leaked");
    assert_int_equal(fake_call_count("cuSurfObjectDestroy"), 0);
    cuh_release(&context);
    assert_int_equal(fake_live_objects(), 2);
    assert_int_equal(cuh_pending_free_leaks(), 1);
}

TEST(level_keeps_its_mipmap_and_is_never_destroyed)
{
    cuh_ContextHandle context = new_context(0);
    cuh_MipmappedArrayHandle mipmap;
    cuh_OpaqueArrayHandle level;
    OK(cuh_create_mipmapped_array_handle(&mipmap, context, &shape, 4, NULL));
    OK(cuh_create_array_level_handle(&level, mipmap, 3));
    assert_int_equal(argument_of("cuMipmappedArrayGetLevel", 2), 3);
    ASSERT_SAME(cuh_get_array_context(level), context);
    calls();
    cuh_release(&mipmap);
    cuh_release(&context);
    ASSERT_CALLS("");
    cuh_release(&level);
    ASSERT_CALLS("~ MipmappedArrayDestroy ~ DevicePrimaryCtxRelease");
}

#define CHECK_ADOPTION(type, wrap, raw_type, expected, expected_for_null)                          \
    do {                                                                                           \
        cuh_##type h;                                                                              \
        OK(wrap(&h, (__typeof__(h.raw))fake_new(raw_type)));                                       \
        cuh_release(&h);                                                                           \
        ASSERT_CALLS(expected);                                                                    \
        OK(wrap(&h, NULL));                                                                        \
        assert_false(cuh_is_empty(h));                                                             \
        cuh_release(&h);                                                                           \
        ASSERT_CALLS(expected_for_null);                                                           \
    } while (0)

TEST(adopted_values_are_destroyed_and_adopted_nulls_are_not)
{
    CHECK_ADOPTION(NvrtcProgramHandle, cuh_create_nvrtc_program_handle, "nvrtcDestroyProgram",
                   "nvrtcDestroyProgram", "");
    CHECK_ADOPTION(NvvmProgramHandle, cuh_create_nvvm_program_handle, "nvvmDestroyProgram",
                   "nvvmDestroyProgram", "");
    CHECK_ADOPTION(NvJitLinkHandle, cuh_create_nvjitlink_handle, "nvJitLinkDestroy",
                   "nvJitLinkDestroy", "");
    CHECK_ADOPTION(CuLinkHandle, cuh_create_culink_handle, "CUlinkState",
                   "CtxGetCurrent LinkDestroy", "CtxGetCurrent");
    CHECK_ADOPTION(GraphicsResourceHandle, cuh_create_graphics_resource_handle,
                   "CUgraphicsResource", "CtxGetCurrent ~ GraphicsUnregisterResource ~",
                   "CtxGetCurrent ~ ~");
}

TEST(descriptor_is_closed_once_and_a_failure_is_reported)
{
    int raw = open("/dev/null", O_RDONLY);
    cuh_FileDescriptorHandle descriptor;
    OK(cuh_create_fd_handle(&descriptor, raw));
    cuh_OpaqueHandle opaque = cuh_as_opaque(descriptor);
    cuh_release(&descriptor);
    assert_int_not_equal(fcntl(raw, F_GETFD), -1);
    cuh_release(&opaque);
    assert_int_equal(fcntl(raw, F_GETFD), -1);
    OK(cuh_create_fd_handle(&descriptor, raw));
    cuh_release(&descriptor);
    take_report(CUDA_SUCCESS, "close(");
}

static cuh_CuLinkHandle failing_link(CUresult status)
{
    cuh_CuLinkHandle link;
    OK(cuh_create_culink_handle(&link, (CUlinkState)0xabc0));
    fake_fail_function("cuLinkDestroy", status);
    return link;
}

TEST(report_names_the_call_the_value_and_the_error)
{
    cuh_CuLinkHandle link = failing_link(CUDA_ERROR_INVALID_HANDLE);
    cuh_release(&link);
    take_report(CUDA_ERROR_INVALID_HANDLE,
                "cuLinkDestroy(0xabc0) failed: CUDA_ERROR_INVALID_HANDLE: an error of the fake");
    link = failing_link((CUresult)1234);
    cuh_release(&link);
    take_report((CUresult)1234, "cuLinkDestroy(0xabc0) failed: CUDA error 1234");
    link = failing_link(CUDA_ERROR_ILLEGAL_ADDRESS);
    cuh_release(&link);
    take_report(CUDA_ERROR_ILLEGAL_ADDRESS, "cuLinkDestroy failed: CUDA_ERROR_ILLEGAL_ADDRESS");
    link = failing_link(CUDA_ERROR_ASSERT);
    cuh_release(&link);
    take_report(CUDA_ERROR_ASSERT, "cuLinkDestroy failed: CUDA_ERROR_ASSERT");
    link = failing_link(CUDA_ERROR_DEINITIALIZED);
    cuh_release(&link);
    assert_int_equal(cuh_pending_free_leaks(), 2);
}

TEST(callers_reports_are_filtered_and_worded_alike)
{
    long allocations = allocations_made();
    cuh_report_cuda_error("cuThing", CUDA_SUCCESS, NULL);
    cuh_report_cuda_error("cuThing", CUDA_ERROR_DEINITIALIZED, NULL);
    cuh_report_status_code("thing", 0);
    cuh_report_message(NULL);
    cuh_report_cuda_error("cuThing", CUDA_ERROR_UNKNOWN, "was given up");
    take_report(CUDA_ERROR_UNKNOWN, "cuThing was given up: CUDA_ERROR_UNKNOWN");
    fake_fail_function("cuGetErrorName", CUDA_ERROR_UNKNOWN);
    fake_fail_function("cuGetErrorString", CUDA_ERROR_UNKNOWN);
    cuh_report_cuda_error(NULL, CUDA_ERROR_NOT_READY, NULL);
    take_report(CUDA_ERROR_NOT_READY, "a CUDA call failed: CUDA_ERROR_NOT_READY (600)");
    cuh_report_status_code("thing", -5);
    take_report(CUDA_SUCCESS, "thing failed with status -5");
    cuh_report_message("100%s");
    take_report(CUDA_SUCCESS, "100%s");
    assert_int_equal(allocations_made(), allocations);
}

TEST(destroy_failure_is_reported_before_the_restorations)
{
    cuh_ContextHandle context = new_context(0);
    cuh_SurfObjectHandle surface;
    OK(cuh_create_surf_object_handle(&surface, context, &resource, EMPTY(OpaqueArrayHandle), NULL));
    uintptr_t raw = surface.raw;
    fake_fail_function("cuSurfObjectDestroy", CUDA_ERROR_NOT_READY);
    cuh_set_context_restore_fault_for_testing(CUDA_ERROR_UNKNOWN);
    cuh_release(&surface);
    take_report(CUDA_ERROR_NOT_READY, "cuSurfObjectDestroy");
    char words[128];
    snprintf(words, sizeof words, "cuSurfObjectDestroy(0x%" PRIxPTR ") ran, but cuCtxSetCurrent",
             raw);
    assert_non_null(strstr(recording.reports[0].text, words));
    take_report(CUDA_ERROR_UNKNOWN, "not restored");
    fake_delete(raw);
    assert_int_equal(cuh_pending_free_leaks(), 1);
    cuh_release(&context);
}

TEST(report_hook_gets_every_repeat_after_a_device_fault)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle events[] = {new_event(context), new_event(context)};
    fake_go_sticky(CUDA_ERROR_LAUNCH_FAILED);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        uintptr_t raw = (uintptr_t)events[i].raw;
        cuh_release(&events[i]);
        take_report(CUDA_ERROR_LAUNCH_FAILED, "cuEventDestroy failed");
        fake_delete(raw);
    }
    fake_go_sticky(CUDA_SUCCESS);
    cuh_release(&context);
}

TEST(gone_host_keeps_its_lock_and_its_objects_while_destroys_still_run)
{
    int holds = 0;
    cuh_OpaqueHandle early, late;
    cuh_DevicePtrHandle memory;
    OK(cuh_make_opaque_py(&early, &holds));
    cuh_ContextHandle context = new_context(0);
    memory = new_host_memory(context);
    calls();
    recording.is_gone = true;
    OK(cuh_make_opaque_py(&late, &holds));
    cuh_release(&early);
    cuh_release(&late);
    cuh_release(&memory);
    assert_int_equal(holds, 1);
    ASSERT_CALLS("~ MemFreeHost ~");
    recording.is_gone = false;
    cuh_release(&context);
}
