/* Every form of a copy, in the words of the most general one. */
#include "nodes.h"

/* For the forms that take no stream. */
#define AND_WAIT ((CUstream)UINTPTR_MAX)

#define TO_DEVICE(address) .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = (address)
#define TO_HOST(address) .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = (address)
#define TO_ANY(address) .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = (address)
#define TO_ARRAY(array, x)                                                                         \
    .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = (array), .dstXInBytes = (x)
#define FROM_DEVICE(address) .srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = (address)
#define FROM_HOST(address) .srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = (address)
#define FROM_ANY(address) .srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = (address)
#define FROM_ARRAY(array, x)                                                                       \
    .srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = (array), .srcXInBytes = (x)

/* The members that every description of a copy has. */
#define PLANES_OF(copy)                                                                            \
    .srcXInBytes = (copy)->srcXInBytes, .srcY = (copy)->srcY,                                      \
    .srcMemoryType = (copy)->srcMemoryType, .srcHost = (copy)->srcHost,                            \
    .srcDevice = (copy)->srcDevice, .srcArray = (copy)->srcArray, .srcPitch = (copy)->srcPitch,    \
    .dstXInBytes = (copy)->dstXInBytes, .dstY = (copy)->dstY,                                      \
    .dstMemoryType = (copy)->dstMemoryType, .dstHost = (copy)->dstHost,                            \
    .dstDevice = (copy)->dstDevice, .dstArray = (copy)->dstArray, .dstPitch = (copy)->dstPitch,    \
    .WidthInBytes = (copy)->WidthInBytes, .Height = (copy)->Height

CUresult builtin_cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    FakeOperation operation;
    CUresult status = fake_describe_copy(&operation, copy);
    operation.waits = stream == AND_WAIT;
    return status == CUDA_SUCCESS ? fake_issue(operation.waits ? NULL : stream, &operation)
                                  : status;
}

CUresult builtin_cuMemcpy3D(const CUDA_MEMCPY3D *copy)
{
    return builtin_cuMemcpy3DAsync(copy, AND_WAIT);
}

CUresult builtin_cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return copy != NULL
               ? builtin_cuMemcpy3DAsync(&(CUDA_MEMCPY3D){PLANES_OF(copy), .Depth = 1}, stream)
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
    return builtin_cuMemcpy2DAsync(copy, AND_WAIT);
}

CUresult builtin_cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy)
{
    return builtin_cuMemcpy2DAsync(copy, AND_WAIT);
}

static CUresult copy_row(CUDA_MEMCPY3D copy, size_t size, CUstream stream)
{
    copy.WidthInBytes = size;
    copy.Height = copy.Depth = 1;
    return builtin_cuMemcpy3DAsync(&copy, stream);
}

CUresult builtin_cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_ANY(to), FROM_ANY(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_ANY(to), FROM_ANY(from)}, size, stream);
}

CUresult builtin_cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_DEVICE(to), FROM_HOST(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_DEVICE(to), FROM_HOST(from)}, size, stream);
}

CUresult builtin_cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_HOST(to), FROM_DEVICE(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_HOST(to), FROM_DEVICE(from)}, size, stream);
}

CUresult builtin_cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_DEVICE(to), FROM_DEVICE(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_DEVICE(to), FROM_DEVICE(from)}, size, stream);
}

CUresult builtin_cuMemcpyHtoA(CUarray to, size_t to_x, const void *from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_ARRAY(to, to_x), FROM_HOST(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyHtoAAsync(CUarray to, size_t to_x, const void *from, size_t size,
                                   CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_ARRAY(to, to_x), FROM_HOST(from)}, size, stream);
}

CUresult builtin_cuMemcpyAtoH(void *to, CUarray from, size_t from_x, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_HOST(to), FROM_ARRAY(from, from_x)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyAtoHAsync(void *to, CUarray from, size_t from_x, size_t size,
                                   CUstream stream)
{
    return copy_row((CUDA_MEMCPY3D){TO_HOST(to), FROM_ARRAY(from, from_x)}, size, stream);
}

CUresult builtin_cuMemcpyDtoA(CUarray to, size_t to_x, CUdeviceptr from, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_ARRAY(to, to_x), FROM_DEVICE(from)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t from_x, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_DEVICE(to), FROM_ARRAY(from, from_x)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyAtoA(CUarray to, size_t to_x, CUarray from, size_t from_x, size_t size)
{
    return copy_row((CUDA_MEMCPY3D){TO_ARRAY(to, to_x), FROM_ARRAY(from, from_x)}, size, AND_WAIT);
}

CUresult builtin_cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                                   CUcontext from_context, size_t size, CUstream stream)
{
    (void)to_context, (void)from_context;
    return builtin_cuMemcpyDtoDAsync(to, from, size, stream);
}

/* Without a stream, a copy between peers comes after all earlier work, and before all later work.
 */
CUresult builtin_cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                              CUcontext from_context, size_t size)
{
    fake_finish_work_in(NULL);
    CUresult status = builtin_cuMemcpyPeerAsync(to, to_context, from, from_context, size, NULL);
    fake_finish_work_in(NULL);
    return status;
}

CUresult builtin_cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream)
{
    if (copy == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUDA_MEMCPY3D plain = {
        PLANES_OF(copy),    .srcZ = copy->srcZ,           .srcHeight = copy->srcHeight,
        .dstZ = copy->dstZ, .dstHeight = copy->dstHeight, .Depth = copy->Depth};
    return builtin_cuMemcpy3DAsync(&plain, stream);
}

CUresult builtin_cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy)
{
    fake_finish_work_in(NULL);
    CUresult status = builtin_cuMemcpy3DPeerAsync(copy, NULL);
    fake_finish_work_in(NULL);
    return status;
}

#if CUDA_VERSION >= 12080
CUresult builtin_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                    CUmemcpyAttributes *attributes, size_t *starts,
                                    size_t attribute_count, size_t *failed, CUstream stream)
{
    (void)attributes, (void)starts, (void)attribute_count;
    if (to == NULL || from == NULL || sizes == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; i < count && !fake_call_failed(); i++) {
        FAKE_GIVE(failed, i);
        fake_refuse(builtin_cuMemcpyAsync(to[i], from[i], sizes[i], stream));
    }
    FAKE_GIVE(failed, SIZE_MAX);
    return CUDA_SUCCESS;
}

/* Its operands count elements, which are bytes unless an array is involved. */
static CUDA_MEMCPY3D copy_of_operands(const CUDA_MEMCPY3D_BATCH_OP *batched)
{
    const CUmemcpy3DOperand *to = &batched->dst;
    const CUmemcpy3DOperand *from = &batched->src;
    bool is_to_array = to->type == CU_MEMCPY_OPERAND_TYPE_ARRAY;
    bool is_from_array = from->type == CU_MEMCPY_OPERAND_TYPE_ARRAY;
    size_t element = is_to_array     ? fake_element_size(to->op.array.array)
                     : is_from_array ? fake_element_size(from->op.array.array)
                                     : 1;
    CUextent3D extent = batched->extent;
    CUDA_MEMCPY3D copy = {
        .WidthInBytes = extent.width * element, .Height = extent.height, .Depth = extent.depth};
    if (is_to_array) {
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.dstArray = to->op.array.array;
        copy.dstXInBytes = to->op.array.offset.x * element;
        copy.dstY = to->op.array.offset.y;
        copy.dstZ = to->op.array.offset.z;
    } else {
        copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
        copy.dstDevice = to->op.ptr.ptr;
        copy.dstPitch = (to->op.ptr.rowLength > 0 ? to->op.ptr.rowLength : extent.width) * element;
        copy.dstHeight = to->op.ptr.layerHeight > 0 ? to->op.ptr.layerHeight : extent.height;
    }
    if (is_from_array) {
        copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.srcArray = from->op.array.array;
        copy.srcXInBytes = from->op.array.offset.x * element;
        copy.srcY = from->op.array.offset.y;
        copy.srcZ = from->op.array.offset.z;
    } else {
        copy.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
        copy.srcDevice = from->op.ptr.ptr;
        copy.srcPitch =
            (from->op.ptr.rowLength > 0 ? from->op.ptr.rowLength : extent.width) * element;
        copy.srcHeight = from->op.ptr.layerHeight > 0 ? from->op.ptr.layerHeight : extent.height;
    }
    return copy;
}

CUresult builtin_cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *batch, size_t *failed,
                                      unsigned long long flags, CUstream stream)
{
    if (batch == NULL || flags != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; i < count && !fake_call_failed(); i++) {
        CUDA_MEMCPY3D copy = copy_of_operands(&batch[i]);
        FAKE_GIVE(failed, i);
        fake_refuse(builtin_cuMemcpy3DAsync(&copy, stream));
    }
    FAKE_GIVE(failed, SIZE_MAX);
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemcpyBatchAsync_v13000(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes,
                                           size_t count, CUmemcpyAttributes *attributes,
                                           size_t *starts, size_t attribute_count, CUstream stream)
{
    return builtin_cuMemcpyBatchAsync(to, from, sizes, count, attributes, starts, attribute_count,
                                      NULL, stream);
}

CUresult builtin_cuMemcpy3DBatchAsync_v13000(size_t count, CUDA_MEMCPY3D_BATCH_OP *batch,
                                             unsigned long long flags, CUstream stream)
{
    return builtin_cuMemcpy3DBatchAsync(count, batch, NULL, flags, stream);
}

CUresult builtin_cuMemcpyWithAttributesAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                                             CUmemcpyAttributes *attributes, CUstream stream)
{
    (void)attributes;
    return builtin_cuMemcpyAsync(to, from, size, stream);
}

CUresult builtin_cuMemcpy3DWithAttributesAsync(CUDA_MEMCPY3D_BATCH_OP *copy,
                                               unsigned long long flags, CUstream stream)
{
    return builtin_cuMemcpy3DBatchAsync(1, copy, NULL, flags, stream);
}
#endif
/* Template revision 0.4.0 */
