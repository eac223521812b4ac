/* Imported pool allocations, of which the real driver allows one per export. */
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

CUresult fake_cuMemPoolImportPointer(CUdeviceptr *out, CUmemoryPool pool,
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
    FakeObject *pointer = (FakeObject *)fake_create("CUdeviceptr", false, (uintptr_t)pool, 0);
    pointer->detail = import;
    pointer->on_destroy = forget_import;
    *out = (CUdeviceptr)pointer;
    return CUDA_SUCCESS;
}
