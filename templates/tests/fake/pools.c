/* Access to pools, and imported allocations, of which the real driver allows one per export. */
#include "functions.h"

#include <stdlib.h>
#include <string.h>

typedef struct Import {
    CUmemPoolPtrExportData data;
    struct Import *next;
} Import;

static Import *imports;

static void forget_import(FakeObject *pointer)
{
    Import **link = &imports;
    while (*link != pointer->detail) {
        link = &(*link)->next;
    }
    *link = (*link)->next;
    free(pointer->detail);
}

CUresult builtin_cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr pointer)
{
    if (fake_memory_at(pointer) == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *data = (CUmemPoolPtrExportData){0};
    memcpy(data, &pointer, sizeof pointer);
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemPoolImportPointer(CUdeviceptr *out, CUmemoryPool pool,
                                        CUmemPoolPtrExportData *data)
{
    for (const Import *import = imports; import != NULL; import = import->next) {
        if (memcmp(&import->data, data, sizeof *data) == 0) {
            return CUDA_ERROR_ALREADY_MAPPED;
        }
    }
    if (fake_use("CUmemoryPool", (uintptr_t)pool) == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    Import *import = malloc(sizeof *import);
    *import = (Import){*data, imports};
    imports = import;
    *out = fake_make(
        (FakeMaking){.resource = &resource_imported_pool_memory, .parents = {(uintptr_t)pool}});
    FakeObject *pointer = fake_memory_at(*out);
    pointer->detail = import;
    pointer->on_destroy = forget_import;
    return CUDA_SUCCESS;
}

/* Taking access away faults any work that still uses the pool's memory, even memory that is freed.
 */
CUresult builtin_cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count)
{
    FakeObject *object = fake_use("CUmemoryPool", (uintptr_t)pool);
    for (size_t i = 0; object != NULL && i < count; i++) {
        if (fake_check_device(access[i].location.id) != CUDA_SUCCESS) {
            return CUDA_ERROR_INVALID_DEVICE;
        }
        unsigned bit = 1U << access[i].location.id;
        bool is_granted = access[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
        if (!is_granted && (object->pool_access & bit) != 0 &&
            fake_work_draws_on((uintptr_t)pool)) {
            fake_fault_device();
        }
        object->pool_access = is_granted ? object->pool_access | bit : object->pool_access & ~bit;
    }
    return object != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool,
                                    CUmemLocation *location)
{
    const FakeObject *object = fake_use("CUmemoryPool", (uintptr_t)pool);
    if (object == NULL || fake_check_device(location->id) != CUDA_SUCCESS) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *flags = object->pool_access & (1U << location->id) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                                        : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return CUDA_SUCCESS;
}
