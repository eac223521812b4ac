/*
 * A device buffer that grows without moving. It reserves many addresses at the start, and maps more
 * memory behind them as it needs it.
 *
 *     cc growing_buffer.c $(pkg-config --cflags --libs cuhandle) -lcuda
 */
#include <cuhandle.h>

#include <stdio.h>
#include <stdlib.h>

#define MOST_PIECES 8

typedef struct Buffer {
    cuh_AddressRangeHandle range;
    cuh_DevicePtrHandle pieces[MOST_PIECES];
    size_t piece_count;
    size_t piece_size;
} Buffer;

static const CUmemAllocationProp on_device_0 = {
    .type = CU_MEM_ALLOCATION_TYPE_PINNED,
    .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE},
};

static void check(CUresult status)
{
    if (status != CUDA_SUCCESS) {
        fprintf(stderr, "%s\n", cuh_error_name(status));
        exit(EXIT_FAILURE);
    }
}

static CUresult grow(Buffer *buffer, cuh_StreamHandle stream)
{
    CUmemAccessDesc access = {on_device_0.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuh_PhysicalMemoryHandle memory;
    cuh_DevicePtrHandle piece;
    CUresult status = cuh_create_physical_memory(&memory, buffer->piece_size, &on_device_0);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    /* A piece that would end beyond the range is refused, so the array cannot overflow. */
    size_t offset = buffer->piece_count * buffer->piece_size;
    status = cuh_map_memory(&piece, buffer->range, offset, buffer->piece_size, memory, &access, 1,
                            stream);
    cuh_release(&memory); /* the mapping keeps it */
    if (status == CUDA_SUCCESS) {
        buffer->pieces[buffer->piece_count++] = piece;
    }
    return status;
}

int main(void)
{
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    Buffer buffer = {0};
    check(cuh_init());
    check(cuh_get_primary_context(&context, 0));
    check(cuCtxSetCurrent(cuh_as_cu(context)));
    check(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    check(cuMemGetAllocationGranularity(&buffer.piece_size, &on_device_0,
                                        CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    check(cuh_reserve_address_range(&buffer.range, MOST_PIECES * buffer.piece_size, 0, 0));
    CUdeviceptr start = cuh_as_cu(buffer.range);

    check(grow(&buffer, stream));
    check(cuMemsetD8Async(start, 1, buffer.piece_size, cuh_as_cu(stream)));
    check(grow(&buffer, stream));
    check(cuMemsetD8Async(start + buffer.piece_size, 2, buffer.piece_size, cuh_as_cu(stream)));

    unsigned char seam[2];
    check(cuStreamSynchronize(cuh_as_cu(stream)));
    check(cuMemcpyDtoH(seam, start + buffer.piece_size - 1, sizeof seam));
    printf("The bytes at the seam are %d and %d.\n", seam[0], seam[1]);

    /* The order is free: each piece waits for the stream, and keeps the range until it is gone. */
    cuh_release(&buffer.range);
    cuh_release(&stream);
    cuh_release(&context);
    for (size_t i = 0; i < buffer.piece_count; i++) {
        cuh_release(&buffer.pieces[i]);
    }
    return EXIT_SUCCESS;
}
