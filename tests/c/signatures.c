/* The type of every function, as the interface was designed, and independent of the spec. */
#include "support.h"

typedef struct Signature {
    const char *name;
    bool matches;
} Signature;

#define HAS_TYPE(name, result, ...)                                                                \
    {                                                                                              \
#name, __builtin_types_compatible_p(__typeof__(cuh_##name), result(__VA_ARGS__))           \
    }

static void assert_all_match(const Signature *signatures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!signatures[i].matches) {
            fail_msg("cuh_%s has another type", signatures[i].name);
        }
    }
}

TEST(the_67_functions_that_give_a_handle)
{
    const Signature signatures[] = {
        HAS_TYPE(create_context_handle_ref, cuh_ContextHandle, CUcontext),
        HAS_TYPE(create_context_handle_from_green_ctx, CUresult, cuh_ContextHandle *,
                 cuh_GreenCtxHandle),
        HAS_TYPE(get_context_green_ctx, cuh_GreenCtxHandle, cuh_ContextHandle),
        HAS_TYPE(create_green_ctx_handle, CUresult, cuh_GreenCtxHandle *, CUdevResource *,
                 unsigned int, CUdevice, unsigned int),
        HAS_TYPE(create_green_ctx_handle_ref, cuh_GreenCtxHandle, CUgreenCtx),
        HAS_TYPE(get_primary_context, CUresult, cuh_ContextHandle *, int),
        HAS_TYPE(get_current_context, CUresult, cuh_ContextHandle *),
        HAS_TYPE(create_stream_handle, CUresult, cuh_StreamHandle *, cuh_ContextHandle,
                 unsigned int, int, CUresult *),
        HAS_TYPE(create_stream_handle_ref, cuh_StreamHandle, CUstream),
        HAS_TYPE(create_stream_handle_with_owner, CUresult, cuh_StreamHandle *, CUstream, void *),
        HAS_TYPE(get_stream_context, cuh_ContextHandle, cuh_StreamHandle),
        HAS_TYPE(get_legacy_stream, cuh_StreamHandle, void),
        HAS_TYPE(get_per_thread_stream, cuh_StreamHandle, void),
        HAS_TYPE(create_context_bound_legacy_stream, CUresult, cuh_StreamHandle *,
                 cuh_ContextHandle),
        HAS_TYPE(create_event_handle, CUresult, cuh_EventHandle *, cuh_ContextHandle, unsigned int,
                 bool, bool, bool, int, CUresult *),
        HAS_TYPE(create_event_handle_for_stream, CUresult, cuh_EventHandle *, CUstream,
                 unsigned int, CUresult *),
        HAS_TYPE(create_event_handle_ipc, CUresult, cuh_EventHandle *, const CUipcEventHandle *,
                 bool),
        HAS_TYPE(create_event_handle_ref, cuh_EventHandle, CUevent),
        HAS_TYPE(get_event_context, cuh_ContextHandle, cuh_EventHandle),
        HAS_TYPE(create_mempool_handle, CUresult, cuh_MemoryPoolHandle *, const CUmemPoolProps *),
        HAS_TYPE(create_mempool_handle_ref, cuh_MemoryPoolHandle, CUmemoryPool),
        HAS_TYPE(get_device_mempool, CUresult, cuh_MemoryPoolHandle *, int),
        HAS_TYPE(create_mempool_handle_ipc, CUresult, cuh_MemoryPoolHandle *, int,
                 CUmemAllocationHandleType),
        HAS_TYPE(deviceptr_alloc_from_pool, CUresult, cuh_DevicePtrHandle *, size_t,
                 cuh_MemoryPoolHandle, cuh_StreamHandle),
        HAS_TYPE(deviceptr_alloc_async, CUresult, cuh_DevicePtrHandle *, size_t, cuh_StreamHandle),
        HAS_TYPE(deviceptr_alloc_host, CUresult, cuh_DevicePtrHandle *, size_t),
        HAS_TYPE(deviceptr_create_ref, cuh_DevicePtrHandle, CUdeviceptr),
        HAS_TYPE(deviceptr_create_with_owner, CUresult, cuh_DevicePtrHandle *, CUdeviceptr, void *),
        HAS_TYPE(deviceptr_create_with_mr, CUresult, cuh_DevicePtrHandle *, CUdeviceptr, size_t,
                 void *),
        HAS_TYPE(deviceptr_create_mapped_graphics, CUresult, cuh_DevicePtrHandle *, CUdeviceptr,
                 cuh_GraphicsResourceHandle, cuh_StreamHandle),
        HAS_TYPE(deviceptr_import_ipc, CUresult, cuh_DevicePtrHandle *, cuh_MemoryPoolHandle,
                 const void *, cuh_StreamHandle),
        HAS_TYPE(deallocation_stream, cuh_StreamHandle, cuh_DevicePtrHandle),
        HAS_TYPE(create_library_handle_from_file, CUresult, cuh_LibraryHandle *, const char *),
        HAS_TYPE(create_library_handle_from_data, CUresult, cuh_LibraryHandle *, const void *),
        HAS_TYPE(create_library_handle_ref, cuh_LibraryHandle, CUlibrary),
        HAS_TYPE(create_kernel_handle, CUresult, cuh_KernelHandle *, cuh_LibraryHandle,
                 const char *),
        HAS_TYPE(create_kernel_handle_ref, cuh_KernelHandle, CUkernel),
        HAS_TYPE(get_kernel_library, cuh_LibraryHandle, cuh_KernelHandle),
        HAS_TYPE(create_graph_handle, CUresult, cuh_GraphHandle *, CUgraph),
        HAS_TYPE(create_child_graph_handle, CUresult, cuh_GraphHandle *, CUgraph, cuh_GraphHandle,
                 CUgraphNode),
        HAS_TYPE(make_opaque_malloc, CUresult, cuh_OpaqueHandle *, void *),
        HAS_TYPE(make_opaque_py, CUresult, cuh_OpaqueHandle *, void *),
        HAS_TYPE(create_graph_node_handle, CUresult, cuh_GraphNodeHandle *, CUgraphNode,
                 cuh_GraphHandle),
        HAS_TYPE(graph_node_get_graph, cuh_GraphHandle, cuh_GraphNodeHandle),
        HAS_TYPE(create_graph_exec_handle, CUresult, cuh_GraphExecHandle *, cuh_GraphHandle,
                 CUDA_GRAPH_INSTANTIATE_PARAMS *),
        HAS_TYPE(create_graphics_resource_handle, CUresult, cuh_GraphicsResourceHandle *,
                 CUgraphicsResource),
        HAS_TYPE(create_nvrtc_program_handle, CUresult, cuh_NvrtcProgramHandle *, void *),
        HAS_TYPE(create_nvrtc_program_handle_ref, cuh_NvrtcProgramHandle, void *),
        HAS_TYPE(create_nvvm_program_handle, CUresult, cuh_NvvmProgramHandle *, void *),
        HAS_TYPE(create_nvvm_program_handle_ref, cuh_NvvmProgramHandle, void *),
        HAS_TYPE(create_nvjitlink_handle, CUresult, cuh_NvJitLinkHandle *, void *),
        HAS_TYPE(create_nvjitlink_handle_ref, cuh_NvJitLinkHandle, void *),
        HAS_TYPE(create_culink_handle, CUresult, cuh_CuLinkHandle *, CUlinkState),
        HAS_TYPE(create_culink_handle_ref, cuh_CuLinkHandle, CUlinkState),
        HAS_TYPE(create_fd_handle, CUresult, cuh_FileDescriptorHandle *, int),
        HAS_TYPE(create_fd_handle_ref, cuh_FileDescriptorHandle, int),
        HAS_TYPE(create_array_handle, CUresult, cuh_OpaqueArrayHandle *, cuh_ContextHandle,
                 const CUDA_ARRAY3D_DESCRIPTOR *, CUresult *),
        HAS_TYPE(create_array_handle_ref, cuh_OpaqueArrayHandle, CUarray),
        HAS_TYPE(create_array_handle_owning, CUresult, cuh_OpaqueArrayHandle *, CUarray),
        HAS_TYPE(get_array_context, cuh_ContextHandle, cuh_OpaqueArrayHandle),
        HAS_TYPE(create_array_level_handle, CUresult, cuh_OpaqueArrayHandle *,
                 cuh_MipmappedArrayHandle, unsigned int),
        HAS_TYPE(create_mipmapped_array_handle, CUresult, cuh_MipmappedArrayHandle *,
                 cuh_ContextHandle, const CUDA_ARRAY3D_DESCRIPTOR *, unsigned int, CUresult *),
        HAS_TYPE(get_mipmapped_array_context, cuh_ContextHandle, cuh_MipmappedArrayHandle),
        HAS_TYPE(create_tex_object_handle_array, CUresult, cuh_TexObjectHandle *, cuh_ContextHandle,
                 const CUDA_RESOURCE_DESC *, const CUDA_TEXTURE_DESC *, cuh_OpaqueArrayHandle,
                 CUresult *),
        HAS_TYPE(create_tex_object_handle_mipmap, CUresult, cuh_TexObjectHandle *,
                 cuh_ContextHandle, const CUDA_RESOURCE_DESC *, const CUDA_TEXTURE_DESC *,
                 cuh_MipmappedArrayHandle, CUresult *),
        HAS_TYPE(create_tex_object_handle_linear, CUresult, cuh_TexObjectHandle *,
                 cuh_ContextHandle, const CUDA_RESOURCE_DESC *, const CUDA_TEXTURE_DESC *,
                 cuh_DevicePtrHandle, CUresult *),
        HAS_TYPE(create_surf_object_handle, CUresult, cuh_SurfObjectHandle *, cuh_ContextHandle,
                 const CUDA_RESOURCE_DESC *, cuh_OpaqueArrayHandle, CUresult *),
    };
    assert_int_equal(COUNT_OF(signatures), 67);
    assert_all_match(signatures, COUNT_OF(signatures));
}

TEST(the_other_functions)
{
    const Signature signatures[] = {
        HAS_TYPE(context_synchronize, CUresult, cuh_ContextHandle, CUresult *),
        HAS_TYPE(context_get_stream_priority_range, CUresult, cuh_ContextHandle, int *, int *,
                 CUresult *),
        HAS_TYPE(context_get_device, CUresult, cuh_ContextHandle, CUdevice *, CUresult *),
        HAS_TYPE(get_event_timing_enabled, bool, cuh_EventHandle),
        HAS_TYPE(get_event_is_blocking_sync, bool, cuh_EventHandle),
        HAS_TYPE(get_event_ipc_enabled, bool, cuh_EventHandle),
        HAS_TYPE(get_event_device_id, int, cuh_EventHandle),
        HAS_TYPE(deviceptr_alloc_raw, CUresult, CUdeviceptr *, size_t, cuh_ContextHandle,
                 CUresult *),
        HAS_TYPE(set_deallocation_stream, CUresult, cuh_DevicePtrHandle, cuh_StreamHandle),
        HAS_TYPE(register_mr_dealloc_callback, void, cuh_MRDeallocCallback),
        HAS_TYPE(graph_get_attachment, CUresult, cuh_GraphHandle, CUgraphNode, cuh_OpaqueHandle *,
                 cuh_OpaqueHandle *),
        HAS_TYPE(graph_prepare_attachment, CUresult, cuh_GraphHandle, cuh_OpaqueHandle,
                 cuh_OpaqueHandle, cuh_PreparedAttachment *),
        HAS_TYPE(graph_commit_attachment, CUresult, cuh_PreparedAttachment *, CUgraphNode),
        HAS_TYPE(graph_clone_attachments, CUresult, cuh_GraphHandle, cuh_GraphHandle),
        HAS_TYPE(graph_prepare_child_graph_update, CUresult, cuh_GraphHandle, cuh_GraphHandle,
                 CUgraphNode, cuh_GraphHandle, cuh_PreparedChildGraphUpdate *),
        HAS_TYPE(graph_commit_child_graph_update, CUresult, cuh_PreparedChildGraphUpdate *,
                 cuh_GraphHandle *),
        HAS_TYPE(invalidate_child_graph_state, void, cuh_GraphHandle, CUgraphNode),
        HAS_TYPE(invalidate_root_graph_state, void, cuh_GraphHandle),
        HAS_TYPE(invalidate_graph_node, void, cuh_GraphNodeHandle),
        HAS_TYPE(graph_node_set_params, CUresult, CUgraphNode, CUgraphNodeParams *,
                 cuh_ContextHandle, CUresult *),
        HAS_TYPE(graph_exec_update, CUresult, cuh_GraphExecHandle, cuh_GraphHandle,
                 CUgraphExecUpdateResultInfo *),
        HAS_TYPE(graph_prepare_exec_attachment, CUresult, cuh_GraphExecHandle, cuh_OpaqueHandle,
                 cuh_OpaqueHandle, cuh_PreparedExecAttachment *),
        HAS_TYPE(graph_commit_exec_attachment, void, cuh_PreparedExecAttachment *),
        HAS_TYPE(initialize_deferred_cleanup, CUresult, void),
        HAS_TYPE(retry_deferred_cleanup, void, void),
        HAS_TYPE(report_cuda_error, void, const char *, CUresult, const char *),
        HAS_TYPE(report_message, void, const char *),
        HAS_TYPE(report_status_code, void, const char *, long),
        HAS_TYPE(set_context_restore_fault_for_testing, void, CUresult),
        HAS_TYPE(deviceptr_create_with_deallocator, CUresult, cuh_DevicePtrHandle *, CUdeviceptr,
                 size_t, void *, cuh_MRDeallocCallback),
    };
    assert_all_match(signatures, COUNT_OF(signatures));
}

/* Every generic operation, on an empty handle and on a borrowed one. */
#define CHECK_OPERATIONS(type, empty_intptr)                                                       \
    do {                                                                                           \
        cuh_##type h = {0};                                                                        \
        assert_int_equal(sizeof h, 2 * sizeof(void *));                                            \
        assert_int_equal(cuh_as_intptr(h), empty_intptr);                                          \
        assert_true(cuh_is_empty(cuh_retain(h)) && cuh_is_empty(cuh_as_opaque(h)));                \
        h.box = cuh_get_legacy_stream().box;                                                       \
        assert_false(cuh_is_empty(cuh_retain(h)) || cuh_is_empty(cuh_as_opaque(h)));               \
        assert_int_equal(cuh_as_intptr(h), 0);                                                     \
        cuh_release(&h);                                                                           \
        assert_true(cuh_is_empty(h));                                                              \
        cuh_release((cuh_##type *)NULL);                                                           \
    } while (0)

#define CHECK_TYPE(type, raw_type)                                                                 \
    do {                                                                                           \
        CHECK_OPERATIONS(type, 0);                                                                 \
        assert_true(__builtin_types_compatible_p(__typeof__(cuh_as_cu(EMPTY(type))), raw_type));   \
        assert_int_equal((uintptr_t)cuh_as_cu(EMPTY(type)), 0);                                    \
    } while (0)

TEST(every_type_has_its_operations)
{
    CHECK_TYPE(ContextHandle, CUcontext);
    CHECK_TYPE(GreenCtxHandle, CUgreenCtx);
    CHECK_TYPE(StreamHandle, CUstream);
    CHECK_TYPE(EventHandle, CUevent);
    CHECK_TYPE(MemoryPoolHandle, CUmemoryPool);
    CHECK_TYPE(DevicePtrHandle, CUdeviceptr);
    CHECK_TYPE(LibraryHandle, CUlibrary);
    CHECK_TYPE(KernelHandle, CUkernel);
    CHECK_TYPE(GraphHandle, CUgraph);
    CHECK_TYPE(GraphNodeHandle, CUgraphNode);
    CHECK_TYPE(GraphExecHandle, CUgraphExec);
    CHECK_TYPE(GraphicsResourceHandle, CUgraphicsResource);
    CHECK_TYPE(NvrtcProgramHandle, void *);
    CHECK_TYPE(NvvmProgramHandle, void *);
    CHECK_TYPE(NvJitLinkHandle, void *);
    CHECK_TYPE(CuLinkHandle, CUlinkState);
    CHECK_TYPE(OpaqueArrayHandle, CUarray);
    CHECK_TYPE(MipmappedArrayHandle, CUmipmappedArray);
    CHECK_TYPE(TexObjectHandle, CUtexObject);
    CHECK_TYPE(SurfObjectHandle, CUsurfObject);
    CHECK_OPERATIONS(FileDescriptorHandle, -1);
    assert_true(cuh_is_empty(cuh_retain(EMPTY(OpaqueHandle))));
    assert_true(cuh_is_empty(cuh_as_opaque(EMPTY(OpaqueHandle))));
    cuh_release((cuh_OpaqueHandle *)NULL);
    cuh_release((cuh_PreparedAttachment *)NULL);
    cuh_release((cuh_PreparedChildGraphUpdate *)NULL);
    cuh_release((cuh_PreparedExecAttachment *)NULL);
}

TEST(error_classes_are_the_designed_ones)
{
    static const int sticky[] = {226, 700, 702, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    size_t next = 0;
    for (int code = 0; code < 2000; code++) {
        bool expected = next < COUNT_OF(sticky) && sticky[next] == code;
        next += expected;
        assert_int_equal(cuh_is_sticky((CUresult)code), expected);
        assert_int_equal(cuh_runtime_is_sticky(code), expected);
        assert_int_equal(cuh_error_class((CUresult)code) == CUH_ERROR_CONTEXT_FATAL, code == 710);
    }
    assert_int_equal(cuh_error_class(CUDA_SUCCESS), CUH_ERROR_ORDINARY);
    assert_int_equal(cuh_error_class((CUresult)214), CUH_ERROR_ORDINARY);
    assert_int_equal(cuh_error_class((CUresult)220), CUH_ERROR_ORDINARY);
    assert_int_equal(cuh_error_class((CUresult)1234), CUH_ERROR_UNKNOWN);
    assert_int_equal(cuh_error_class((CUresult)-1), CUH_ERROR_UNKNOWN);
    assert_string_equal(cuh_error_name((CUresult)700), "CUDA_ERROR_ILLEGAL_ADDRESS");
    assert_string_equal(cuh_runtime_error_name(2), "cudaErrorMemoryAllocation");
    assert_string_equal(cuh_error_name((CUresult)1234), "unknown error code");
    assert_int_equal(cuh_version(), CUH_VERSION);
}
