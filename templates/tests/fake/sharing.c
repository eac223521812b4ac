/* Memory, pools and events that other processes open. Exported memory moves into a shared file. */
#include "pools.h"

#include <unistd.h>

/* What an export of memory holds. With no process, its bytes are not shared. */
typedef struct Export {
    long process;
    int file;
    FakeSide side;
    size_t size;
    size_t serial;
} Export;

_Static_assert(sizeof(Export) <= sizeof(CUmemPoolPtrExportData) &&
                   sizeof(Export) <= sizeof(CUipcMemHandle),
               "an export fits either handle");

static void move_into_file(FakePages *pages)
{
    int file = fake_system_new_file(pages->size);
    if (file >= 0 && write(file, (void *)pages->start, pages->size) == (ssize_t)pages->size &&
        fake_system_map_file((void *)pages->start, pages->size, file, 0)) {
        pages->file = file;
        pages->is_shared = true;
    } else if (file >= 0) {
        close(file);
    }
}

static CUresult export_memory(void *handle, size_t handle_size, CUdeviceptr address)
{
    const FakeObject *memory = fake_memory_at(address);
    if (handle == NULL || memory == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakePages *pages = memory->region->pages;
    if (!pages->is_shared && fake_machine.stands_in) {
        move_into_file(pages);
    }
    Export export = {pages->file >= 0 ? getpid() : 0, pages->file, memory->region->side,
                     memory->size, memory->serial};
    memset(handle, 0, handle_size);
    memcpy(handle, &export, sizeof export);
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
    return export_memory(data, sizeof *data, address);
}

CUresult builtin_cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    return export_memory(handle, sizeof *handle, address);
}

/* A test makes its handles up, so a linked fake does not read them. */
static CUresult import_memory(CUdeviceptr *out, const void *handle, FakeMaking making)
{
    Export export = {0};
    if (fake_machine.stands_in) {
        memcpy(&export, handle, sizeof export);
    }
    int file = export.process != 0 ? fake_system_open_file_of(export.process, export.file) : -1;
    bool is_there = file >= 0 && fake_system_describe_file(file).size > export.size;
    if (out != NULL && (is_there || !fake_machine.stands_in)) {
        making.size = export.size;
        making.memory = &(FakeMemory){.side = export.side == FAKE_HOST_MEMORY ? FAKE_HOST_MEMORY
                                                                              : FAKE_DEVICE_MEMORY};
        *out = fake_make(making);
    } else {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    }
    if (out != NULL && is_there && !fake_call_failed()) {
        FakePages *pages = fake_region_at(*out)->pages;
        pages->is_shared = fake_system_map_file((void *)pages->start, pages->size, file, 0);
    }
    if (file >= 0) {
        close(file);
    }
    return CUDA_SUCCESS;
}

static bool is_import_of(const FakeObject *object, const void *data)
{
    return object->resource == &resource_imported_pool_memory &&
           memcmp(object->description, data, sizeof(CUmemPoolPtrExportData)) == 0;
}

/* The real driver allows one import of an export at a time. */
CUresult builtin_cuMemPoolImportPointer(CUdeviceptr *out, CUmemoryPool pool,
                                        CUmemPoolPtrExportData *data)
{
    if (pool == NULL || data == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (fake_first_object(is_import_of, data) != NULL) {
        return CUDA_ERROR_ALREADY_MAPPED;
    }
    return import_memory(out, data,
                         (FakeMaking){&resource_imported_pool_memory, .parents = {(uintptr_t)pool},
                                      .description = data, .description_size = sizeof *data});
}

CUresult builtin_cuIpcOpenMemHandle(CUdeviceptr *out, CUipcMemHandle handle, unsigned int flags)
{
    (void)flags;
    return import_memory(out, &handle,
                         (FakeMaking){&resource_opened_ipc_memory, .in_context = true,
                                      .key = fake_digest(0, &handle, sizeof handle),
                                      .is_made_once = true});
}

CUresult builtin_cuMemPoolExportToShareableHandle(void *out, CUmemoryPool handle,
                                                  CUmemAllocationHandleType type,
                                                  unsigned long long flags)
{
    FakePool *pool = handle != NULL ? fake_pool_of((FakeObject *)handle) : NULL;
    if (!fake_machine.stands_in || pool == NULL ||
        type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ||
        !(pool->properties.handleTypes & type) || flags != 0) {
        return fake_go_on_if(false);
    }
    pool->file = pool->file >= 0 ? pool->file : fake_system_new_file(1);
    return pool->file >= 0 ? FAKE_ANSWER((int *)out, dup(pool->file)) : CUDA_ERROR_OPERATING_SYSTEM;
}

/* Any descriptor of the same file gives the same pool. */
CUresult builtin_cuMemPoolImportFromShareableHandle(CUmemoryPool *out, void *handle,
                                                    CUmemAllocationHandleType type,
                                                    unsigned long long flags)
{
    FakeFile file = fake_system_describe_file((int)(intptr_t)handle);
    if (!fake_machine.stands_in || type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ||
        file.size != 1 || flags != 0) {
        return fake_go_on_if(false);
    }
    return FAKE_ANSWER(out, (CUmemoryPool)fake_make(
                                (FakeMaking){&resource_imported_memory_pool, .key = file.number,
                                             .is_made_once = true, .has_one_owner = true}));
}

CUresult builtin_cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    const FakeObject *object = (FakeObject *)event;
    if (object == NULL || handle == NULL || !(object->flags & CU_EVENT_INTERPROCESS)) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    *handle = (CUipcEventHandle){0};
    memcpy(handle, &object->serial, sizeof object->serial);
    return CUDA_SUCCESS;
}

/* Another process's work is out of sight, so its event always counts as complete. */
CUresult builtin_cuIpcOpenEventHandle(CUevent *out, CUipcEventHandle handle)
{
    (void)handle;
    return FAKE_ANSWER(out, (CUevent)fake_make((FakeMaking){&resource_event, .in_context = true,
                                                            .flags = CU_EVENT_INTERPROCESS |
                                                                     CU_EVENT_DISABLE_TIMING}));
}
