/* One mapping per export: the driver either refuses a second, or unmaps both at the first free. */
#include "layer.h"
#include "lock.h"

#include <string.h>

typedef struct ImportBox {
    cuh_DevicePtrHandleBox shared;
    cuh_MemoryPoolHandle pool;
    CUmemPoolPtrExportData data;
    cuh_Sibling listing;
} ImportBox;

static struct {
    cuh_Mutex mutex; /* held across the driver's import, which waits for no work */
    cuh_Table by_digest;
} mapped;
CUH_FORGET_AT_FORK(mapped, NULL)

static uintptr_t digest(const CUmemPoolPtrExportData *data)
{
    uintptr_t words[sizeof *data / sizeof(uintptr_t)];
    memcpy(words, data, sizeof words);
    uintptr_t sum = 0;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        sum = cuh_hash(sum) ^ words[i];
    }
    return sum;
}

static ImportBox *find_import(const CUmemPoolPtrExportData *data)
{
    cuh_Sibling *listing = (cuh_Sibling *)cuh_table_find(&mapped.by_digest, digest(data));
    while (listing != NULL &&
           memcmp(&CUH_OWNER_OF(ImportBox, listing, listing)->data, data, sizeof *data) != 0) {
        listing = listing->older;
    }
    return listing != NULL ? CUH_OWNER_OF(ImportBox, listing, listing) : NULL;
}

/* An import whose count is zero still has its mapping, so wait until it is freed or pending. */
static ImportBox *retain_existing(const CUmemPoolPtrExportData *data)
{
    ImportBox *box = NULL;
    while ((box = find_import(data)) != NULL && !cuh_box_try_retain(&box->shared.base)) {
        cuh_step_aside(&mapped.mutex);
    }
    return box;
}

static CUresult free_import(cuh_Box *base)
{
    return cuh_driver.MemFreeAsync(base->entry.key, cuh_free_stream(base));
}

static cuh_Outcome end_import(cuh_Box *base)
{
    cuh_Cleanup cleanup;
    cuh_cleanup_run(base, &cleanup);
    if (!cuh_outcome_is_pending(cleanup.outcome)) {
        cuh_mutex_lock(&mapped.mutex);
        cuh_table_pull(&mapped.by_digest, &((ImportBox *)base)->listing);
        cuh_mutex_unlock(&mapped.mutex);
    }
    cuh_cleanup_report(base, &cleanup);
    return cleanup.outcome;
}

static const cuh_Kind import_kind = {
    .head = {cuh_box_release_counted},
    .abandon = cuh_free_abandon,
    .attempt = end_import,
    .call = free_import,
    .call_name = "cuMemFreeAsync",
    .place = cuh_free_place,
    .stream = cuh_free_stream,
    .make_call = cuh_free_call,
    .free_stream_offset = offsetof(ImportBox, shared.stream),
    .pool_offset = offsetof(ImportBox, pool.box),
    .breaks_capture = true,
    .lists_itself = true,
    .kept = CUH_KEPT(offsetof(ImportBox, pool.box), offsetof(ImportBox, shared.stream.handle.box)),
};

static CUresult new_box(ImportBox **out, cuh_MemoryPoolHandle h_pool,
                        const CUmemPoolPtrExportData *data, cuh_StreamHandle h_stream)
{
    ImportBox *box = cuh_box_new(&import_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->pool = cuh_MemoryPoolHandle_retain_fast(h_pool);
    box->data = *data;
    box->listing.entry.key = digest(data);
    CUresult status =
        cuh_deallocation_stream_record(&box->shared.base, &box->shared.stream, h_stream);
    if (status != CUDA_SUCCESS) {
        (void)cuh_box_discard(&box->shared.base, status);
        return status;
    }
    *out = box;
    return CUDA_SUCCESS;
}

/* Gives `box`, imported, unless another thread has imported the same export meanwhile. */
static CUresult import_locked(ImportBox **out, ImportBox *box)
{
    *out = retain_existing(&box->data);
    if (*out != NULL) {
        return CUDA_SUCCESS;
    }
    CUdeviceptr raw = 0;
    CUmemPoolPtrExportData data = box->data; /* the driver takes it as writable */
    CUresult status = cuh_driver.MemPoolImportPointer(&raw, box->pool.raw, &data);
    if (status == CUDA_SUCCESS) {
        box->shared.base.entry.key = raw;
        cuh_table_push(&mapped.by_digest, &box->listing);
        *out = box;
    }
    return status;
}

CUresult cuh_deviceptr_import(cuh_DevicePtrHandle *out, cuh_MemoryPoolHandle h_pool,
                              const void *export_data, cuh_StreamHandle h_stream)
{
    CUmemPoolPtrExportData data;
    memcpy(&data, export_data, sizeof data);

    cuh_HostPause pause = cuh_lock(&mapped.mutex);
    ImportBox *result = find_import(&data);
    if (result != NULL && !cuh_box_try_retain(&result->shared.base)) {
        result = NULL;
    }
    cuh_unlock(&mapped.mutex, pause);

    if (result == NULL) {
        /* Binding the stream can run a hook, so it happens outside the lock. */
        ImportBox *box = NULL;
        CUresult status = new_box(&box, h_pool, &data, h_stream);
        if (status != CUDA_SUCCESS) {
            return status;
        }
        pause = cuh_host_pause();
        cuh_mutex_lock(&mapped.mutex);
        status = import_locked(&result, box);
        cuh_unlock(&mapped.mutex, pause);
        if (result != box) {
            (void)cuh_box_discard(&box->shared.base, status);
        }
        if (result == NULL) {
            return status;
        }
    }
    *out = (cuh_DevicePtrHandle){result->shared.base.entry.key, &result->shared.base};
    return CUDA_SUCCESS;
}
