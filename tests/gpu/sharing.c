/* A pool allocation and an event, shared with a second process; and handles across a fork. */
#include "kernels.h"
#include "zoo.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Shared {
    int pool_descriptor;
    CUmemPoolPtrExportData allocation;
    CUipcEventHandle event;
} Shared;

/* Waits for the exporter's event, and answers its 31 with 32. */
HELPER(import)
{
    cuh_Host host = recording_host();
    MUST(cuh_set_host(&host));
    Shared shared;
    if (read(STDIN_FILENO, &shared, sizeof shared) != sizeof shared) {
        return EXIT_FAILURE;
    }
    cuh_StreamHandle stream;
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle first, second;
    cuh_EventHandle event;
    MUST(cuh_get_primary_context(&primary, 0));
    MUST(RAW(cuCtxSetCurrent)(cuh_as_cu(primary)));
    MUST(cuh_create_stream_handle(&stream, primary, 0, 0, NULL));
    MUST(cuh_create_mempool_handle_ipc(&pool, shared.pool_descriptor,
                                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    MUST(RAW(cuMemPoolSetAccess)(cuh_as_cu(pool), &access, 1));
    MUST(cuh_create_event_handle_ipc(&event, &shared.event, false));
    MUST(cuh_deviceptr_import_ipc(&first, pool, &shared.allocation, stream));
    MUST(cuh_deviceptr_import_ipc(&second, pool, &shared.allocation, stream));
    bool is_one_mapping = first.box == second.box;
    cuh_release(&first);
    cuh_release(&second);
    MUST(cuh_context_synchronize(primary, NULL));

    MUST(cuh_deviceptr_import_ipc(&first, pool, &shared.allocation, stream));
    cuh_release(&pool);
    MUST(RAW(cuEventSynchronize)(cuh_as_cu(event)));
    gpu_run("store", cuh_as_cu(first), (uint64_t)gpu_read(cuh_as_cu(first)) + 1);
    cuh_release(&first);
    cuh_release(&event);
    cuh_release(&stream);
    MUST(cuh_context_synchronize(primary, NULL));
    return is_one_mapping && recording.report_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void assert_exits_cleanly(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void run_importer(const Shared *shared)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], shared, sizeof *shared), sizeof *shared);
    assert_int_equal(fcntl(shared->pool_descriptor, F_SETFD, 0), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[0], STDIN_FILENO);
        execl("/proc/self/exe", "helper", HELPER_OPTION, "import", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    close(ends[1]);
    assert_exits_cleanly(child);
}

GPU_SCENARIO(second_process_uses_an_allocation_and_an_event)
{
    Shared shared = {0};
    cuh_MemoryPoolHandle pool;
    cuh_FileDescriptorHandle descriptor;
    cuh_DevicePtrHandle memory;
    cuh_EventHandle event;
    CUmemPoolProps props = gpu_pool_props(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    unsigned int flags = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING;
    MUST(cuh_create_mempool_handle(&pool, &props));
    MUST(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, cuh_get_legacy_stream()));
    MUST(cuh_create_event_handle(&event, primary, flags, false, false, true, 0, NULL));
    MUST(RAW(cuMemPoolExportToShareableHandle)(&shared.pool_descriptor, cuh_as_cu(pool),
                                               props.handleTypes, 0));
    MUST(cuh_create_fd_handle(&descriptor, shared.pool_descriptor));
    MUST(RAW(cuMemPoolExportPointer)(&shared.allocation, cuh_as_cu(memory)));
    MUST(RAW(cuIpcGetEventHandle)(&shared.event, cuh_as_cu(event)));
    gpu_run("store", cuh_as_cu(memory), 31);
    MUST(RAW(cuEventRecord)(cuh_as_cu(event), NULL));

    run_importer(&shared);
    assert_int_equal(gpu_read(cuh_as_cu(memory)), 32);
    cuh_release(&descriptor);
    cuh_release(&event);
    cuh_release(&pool);
    cuh_release(&memory);
}

GPU_SCENARIO(forked_child_releases_what_it_inherited)
{
    Zoo zoo = {0};
    zoo_fill(&zoo, primary);
    pid_t child = fork();
    for (size_t i = 0; i < zoo.count; i++) {
        cuh_release(&zoo.handles[i]);
    }
    if (child == 0) {
        _exit(recording.report_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    assert_exits_cleanly(child);
}
