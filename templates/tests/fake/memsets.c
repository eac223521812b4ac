/* Every form of a memset, in the words of the most general one. */
#include "nodes.h"

/* `stream` is null for the forms that take none. */
static CUresult set_rows(CUDA_MEMSET_NODE_PARAMS set, const CUstream *stream)
{
    FakeOperation operation;
    CUresult status = fake_describe_set(&operation, &set);
    operation.waits = stream == NULL;
    return status == CUDA_SUCCESS ? fake_issue(stream != NULL ? *stream : NULL, &operation)
                                  : status;
}

CUresult builtin_cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, NULL);
}

CUresult builtin_cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, &stream);
}

CUresult builtin_cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, NULL);
}

CUresult builtin_cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
                                  CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, &stream);
}

CUresult builtin_cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, NULL);
}

CUresult builtin_cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}, &stream);
}

CUresult builtin_cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t count,
                              size_t height)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height}, NULL);
}

CUresult builtin_cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t count,
                                   size_t height, CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height},
                    &stream);
}

CUresult builtin_cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t count,
                               size_t height)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height}, NULL);
}

CUresult builtin_cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value,
                                    size_t count, size_t height, CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height},
                    &stream);
}

CUresult builtin_cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned int value, size_t count,
                               size_t height)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height}, NULL);
}

CUresult builtin_cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned int value, size_t count,
                                    size_t height, CUstream stream)
{
    return set_rows((CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, count, height},
                    &stream);
}
