/* Copies and sets, which take effect when their stream reaches them. */
#include "queues.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t span_of(FakeRows rows, const FakeWork *work)
{
    return work->height > 0 ? rows.pitch * (work->height - 1) + work->width : 0;
}

static bool is_still_mapped(FakeRows rows, const FakeWork *work)
{
    return !rows.is_drivers || fake_is_usable(rows.address, span_of(rows, work)) ||
           fake_is_freed_block(rows.address);
}

void fake_move_bytes(const FakeWork *work)
{
    if (!is_still_mapped(work->to, work) || !is_still_mapped(work->from, work)) {
        fake_fault_device();
        return;
    }
    for (size_t row = 0; row < work->height && work->width > 0; row++) {
        char *to = (char *)work->to.address + row * work->to.pitch;
        if (work->kind == FAKE_COPY) {
            memmove(to, (const char *)work->from.address + row * work->from.pitch, work->width);
        }
        for (size_t at = 0; work->kind == FAKE_SET && at < work->width; at += work->value_size) {
            memcpy(to + at, &work->value, work->value_size);
        }
    }
}

static FakeRows on_device(CUdeviceptr address)
{
    return (FakeRows){.address = address, .is_drivers = true};
}

/* It may be ordinary host memory, which the fake knows nothing of. */
static FakeRows anywhere(uintptr_t address)
{
    return (FakeRows){.address = address};
}

static FakeRows checked(FakeRows rows, const FakeWork *work)
{
    rows.is_drivers = rows.is_drivers || fake_memory_at(rows.address) != NULL ||
                      fake_attachment_over(rows.address, 1) != NULL;
    if (rows.is_drivers && !fake_is_usable(rows.address, span_of(rows, work))) {
        fake_violation("%zu bytes at 0x%" PRIxPTR " are not live device memory",
                       span_of(rows, work), rows.address);
    }
    return rows;
}

FakeWork fake_copy_of_rows(FakeRows to, FakeRows from, size_t width, size_t height)
{
    FakeWork work = {FAKE_COPY, CU_GRAPH_NODE_TYPE_MEMCPY, .width = width, .height = height};
    work.to = checked(to, &work);
    work.from = checked(from, &work);
    return work;
}

FakeWork fake_set_of_rows(FakeRows to, uint32_t value, size_t value_size, size_t count,
                          size_t height)
{
    FakeWork work = {
        FAKE_SET,       CU_GRAPH_NODE_TYPE_MEMSET, .width = count * value_size, .height = height,
        .value = value, .value_size = value_size};
    work.to = checked(to, &work);
    return work;
}

/* The driver reads ordinary host memory at once, and writes it before the call returns. */
static CUresult submit_bytes(FakeWork work, CUstream stream, bool waits)
{
    FakeQueue *queue = fake_call_failed() ? NULL : fake_queue_for_work(stream);
    if (queue == NULL) {
        return CUDA_SUCCESS;
    }
    size_t size = span_of(work.from, &work);
    if (work.kind == FAKE_COPY && !work.from.is_drivers && queue->capture == NULL && size > 0) {
        work.staged = memcpy(malloc(size), (const void *)work.from.address, size);
        work.from.address = (uintptr_t)work.staged;
    }
    FakeMoment moment = fake_submit(queue, work);
    if (waits || !work.to.is_drivers) {
        fake_await(moment);
        return fake_device_fault();
    }
    return CUDA_SUCCESS;
}

static CUresult copy_in_order(FakeRows to, FakeRows from, size_t size, CUstream stream)
{
    return submit_bytes(fake_copy_of_rows(to, from, size, 1), stream, false);
}

static CUresult copy_and_wait(FakeRows to, FakeRows from, size_t size)
{
    return submit_bytes(fake_copy_of_rows(to, from, size, 1), NULL, true);
}

CUresult builtin_cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    return copy_and_wait(on_device(to), anywhere((uintptr_t)from), size);
}

CUresult builtin_cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    return copy_and_wait(anywhere((uintptr_t)to), on_device(from), size);
}

CUresult builtin_cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_in_order(on_device(to), on_device(from), size, NULL);
}

CUresult builtin_cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_and_wait(anywhere(to), anywhere(from), size);
}

CUresult builtin_cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in_order(anywhere(to), anywhere(from), size, stream);
}

CUresult builtin_cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
    return copy_in_order(on_device(to), anywhere((uintptr_t)from), size, stream);
}

CUresult builtin_cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in_order(anywhere((uintptr_t)to), on_device(from), size, stream);
}

CUresult builtin_cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in_order(on_device(to), on_device(from), size, stream);
}

FakeRows fake_rows_at(CUmemorytype type, const void *host, CUdeviceptr device, size_t x, size_t y,
                      size_t pitch)
{
    if (type == CU_MEMORYTYPE_ARRAY) {
        fake_refuse(CUDA_ERROR_NOT_SUPPORTED); /* The fake's arrays have no memory. */
    }
    uintptr_t start = type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device;
    return (FakeRows){start + y * pitch + x, pitch, type == CU_MEMORYTYPE_DEVICE};
}

CUresult builtin_cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    if (copy == NULL || (copy->Height > 1 && (copy->srcPitch < copy->WidthInBytes ||
                                              copy->dstPitch < copy->WidthInBytes))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeRows to = fake_rows_at(copy->dstMemoryType, copy->dstHost, copy->dstDevice,
                               copy->dstXInBytes, copy->dstY, copy->dstPitch);
    FakeRows from = fake_rows_at(copy->srcMemoryType, copy->srcHost, copy->srcDevice,
                                 copy->srcXInBytes, copy->srcY, copy->srcPitch);
    return submit_bytes(fake_copy_of_rows(to, from, copy->WidthInBytes, copy->Height), stream,
                        false);
}

CUresult builtin_cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
{
    return submit_bytes(fake_set_of_rows(on_device(to), value, sizeof value, count, 1), stream,
                        false);
}

CUresult builtin_cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream)
{
    return submit_bytes(fake_set_of_rows(on_device(to), value, sizeof value, count, 1), stream,
                        false);
}

CUresult builtin_cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count)
{
    return builtin_cuMemsetD8Async(to, value, count, NULL);
}

CUresult builtin_cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count)
{
    return builtin_cuMemsetD32Async(to, value, count, NULL);
}
