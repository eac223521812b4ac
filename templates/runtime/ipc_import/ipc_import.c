/* One mapping per export: the driver either refuses a second, or unmaps both at the first free. */
#include "layer.h"
#include "lock.h"
#include "postponed.h"

#include <string.h>

typedef struct ImportBox {
    cuh_DevicePtrHandleBox shared;
    cuh_MemoryPoolHandle pool;
    CUmemPoolPtrExportData data;
    cuh_Entry listing;        /* in `imports`, under a digest of `data` */
    struct ImportBox *shadow; /* the next import with the same digest */
} ImportBox;

/* Held across the driver's import and free. */
static cuh_Mutex ipc_mutex;
static cuh_Table imports;

static void forget_imports(void)
{
    ipc_mutex = (cuh_Mutex){0};
    imports = (cuh_Table){0};
}

CUH_AT_LOAD(watch_forks_for_ipc_imports)
{
    cuh_os_after_fork(forget_imports);
}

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

static ImportBox *listed_box(cuh_Entry *listing)
{
    return listing != NULL ? (ImportBox *)((char *)listing - offsetof(ImportBox, listing)) : NULL;
}

static ImportBox *find_import(const CUmemPoolPtrExportData *data)
{
    ImportBox *box = listed_box(cuh_table_find(&imports, digest(data)));
    while (box != NULL && memcmp(&box->data, data, sizeof *data) != 0) {
        box = box->shadow;
    }
    return box;
}

static void unlist(ImportBox *box)
{
    ImportBox *first = listed_box(cuh_table_find(&imports, box->listing.key));
    if (first != box) {
        while (first->shadow != box) {
            first = first->shadow;
        }
        first->shadow = box->shadow;
    } else if (box->shadow != NULL) {
        cuh_table_put(&imports, &box->shadow->listing);
    } else {
        cuh_table_remove(&imports, &box->listing);
    }
}

/* An import whose count is zero still has its mapping, so wait until it is freed or postponed. */
static ImportBox *retain_existing(const CUmemPoolPtrExportData *data)
{
    for (;;) {
        uint64_t settled = cuh_postponed_settled_count();
        ImportBox *box = find_import(data);
        if (box == NULL || cuh_box_try_retain(&box->shared.base)) {
            return box;
        }
        cuh_mutex_unlock(&ipc_mutex);
        cuh_postponed_await_settling(settled);
        cuh_mutex_lock(&ipc_mutex);
    }
}

static CUresult free_import(cuh_Box *base)
{
    return cuh_driver.MemFreeAsync(base->entry.key, cuh_stream_of_free(base));
}

static cuh_Outcome end_import(cuh_Box *base)
{
    cuh_Cleanup cleanup;
    cuh_mutex_lock(&ipc_mutex);
    cuh_cleanup_run(base, &cleanup);
    if (!cuh_outcome_is_postponed(cleanup.outcome)) {
        unlist((ImportBox *)base);
    }
    cuh_mutex_unlock(&ipc_mutex);
    cuh_cleanup_report(base, &cleanup);
    return cleanup.outcome;
}

static void drop_import(cuh_Box *base)
{
    cuh_box_release(((ImportBox *)base)->pool.box);
    cuh_DevicePtrHandle_drop_fields(base);
}

static const cuh_Kind import_kind = {
    .head = {cuh_box_release_counted},
    .attempt = end_import,
    .drop = drop_import,
    .call = free_import,
    .call_name = "cuMemFreeAsync",
    .place = cuh_place_of_free,
    .stream = cuh_stream_of_free,
    .free_stream_offset = offsetof(ImportBox, shared.stream),
    .pool_offset = offsetof(ImportBox, pool.box),
    .breaks_capture = true,
    .lists_itself = true,
    .kept = CUH_KEPT(offsetof(ImportBox, pool.box), offsetof(ImportBox, shared.stream.handle.box)),
};

static CUresult new_box(ImportBox **out, cuh_MemoryPoolHandle h_pool,
                        const CUmemPoolPtrExportData *data, cuh_StreamHandle h_stream)
{
    ImportBox *box = malloc(sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *box = (ImportBox){
        .shared.base = cuh_box_start(&import_kind),
        .pool = cuh_MemoryPoolHandle_retain_fast(h_pool),
        .data = *data,
        .listing.key = digest(data),
    };
    CUresult status = cuh_deallocation_stream_record(&box->shared.stream, h_stream);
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
        box->shadow = listed_box(cuh_table_put(&imports, &box->listing));
        *out = box;
    }
    return status;
}

CUresult cuh_deviceptr_import(cuh_DevicePtrHandle *out, cuh_MemoryPoolHandle h_pool,
                              const void *export_data, cuh_StreamHandle h_stream)
{
    CUmemPoolPtrExportData data;
    memcpy(&data, export_data, sizeof data);

    cuh_HostPause pause = cuh_lock(&ipc_mutex);
    ImportBox *result = find_import(&data);
    if (result != NULL && !cuh_box_try_retain(&result->shared.base)) {
        result = NULL;
    }
    cuh_unlock(&ipc_mutex, pause);

    if (result == NULL) {
        /* Binding the stream can run a hook, so it happens outside the lock. */
        ImportBox *box = NULL;
        CUresult status = new_box(&box, h_pool, &data, h_stream);
        if (status != CUDA_SUCCESS) {
            return status;
        }
        pause = cuh_host_pause();
        cuh_mutex_lock(&ipc_mutex);
        status = import_locked(&result, box);
        cuh_unlock(&ipc_mutex, pause);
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
