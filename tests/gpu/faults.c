/* Releases that fail: after each real device fault, in a process of its own, or by a refusal. */
#include "graphics.h"
#include "kernels.h"
#include "zoo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ZOO_COUNT 3
#define MOST_LINES 20

typedef struct Fault {
    const char *kernel;
    int offset; /* added to a valid pointer; negative for an invalid pointer */
    CUresult status;
    cuh_ErrorClass class;
} Fault;

/* With no host, so that reports go to stderr as they would in a plain C program. */
static int provoke(const Fault *fault)
{
    static Zoo zoos[ZOO_COUNT];
    CUdeviceptr pointer = 0;
    MUST(cuh_get_primary_context(&primary, 0));
    MUST(RAW(cuCtxSetCurrent)(cuh_as_cu(primary)));
    MUST(cuh_deviceptr_alloc_raw(&pointer, 64, primary, NULL));
    for (size_t i = 0; i < ZOO_COUNT; i++) {
        zoo_fill(&zoos[i], primary);
    }
    pointer = fault->offset < 0 ? 8 : pointer + (CUdeviceptr)fault->offset;
    cuh_KernelHandle kernel = gpu_kernel(fault->kernel);
    MUST(gpu_launch(kernel, NULL, (void *[]){&pointer, &(int){1}}));

    cuh_EventHandle event;
    CUresult status = cuh_context_synchronize(primary, NULL);
    CUresult later = cuh_create_event_handle(&event, primary, 0, true, false, false, 0, NULL);
    for (size_t i = 0; i < ZOO_COUNT; i++) {
        for (size_t j = 0; j < zoos[i].count; j++) {
            cuh_release(&zoos[i].handles[j]);
        }
    }
    cuh_release(&kernel);
    cuh_release(&primary);
    printf("%s, and later %s\n", cuh_error_name(status), cuh_error_name(later));
    return !(status == fault->status && later == status && cuh_error_class(status) == fault->class);
}

static void expect_classed_and_survived(const char *helper)
{
    char command[256];
    char lines[MOST_LINES + 1][512];
    int count = 0;
    snprintf(command, sizeof command, "/proc/%d/exe " HELPER_OPTION " %s 2>&1", (int)getpid(),
             helper);
    FILE *output = popen(command, "r");
    for (; count <= MOST_LINES && fgets(lines[count], sizeof lines[0], output) != NULL; count++) {
        print_message("  %s", lines[count]);
    }
    assert_int_equal(pclose(output), 0);
    assert_in_range(count, 2, MOST_LINES);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            assert_string_not_equal(lines[i], lines[j]);
        }
    }
}

#define FAULT(name, ...)                                                                           \
    HELPER(provoke_##name)                                                                         \
    {                                                                                              \
        return provoke(&(Fault){__VA_ARGS__});                                                     \
    }                                                                                              \
    GPU_SCENARIO(fault_of_##name)                                                                  \
    {                                                                                              \
        expect_classed_and_survived("provoke_" #name);                                             \
    }

FAULT(illegal_address, "store", -1, CUDA_ERROR_ILLEGAL_ADDRESS, CUH_ERROR_STICKY)
FAULT(misaligned_address, "store", 1, CUDA_ERROR_MISALIGNED_ADDRESS, CUH_ERROR_STICKY)
FAULT(trap, "crash_by_trap", 0, CUDA_ERROR_LAUNCH_FAILED, CUH_ERROR_STICKY)
FAULT(assertion, "crash_by_assert", 0, CUDA_ERROR_ASSERT, CUH_ERROR_CONTEXT_FATAL)

GPU_SCENARIO(fault_of_graphics_release_without_its_opengl_context_is_reported)
{
    cuh_GraphicsResourceHandle resource = graphics_register(graphics_new_buffer());
    graphics_leave();
    cuh_release(&resource);
    graphics_enter();
    assert_int_equal(recording.report_count, 1);
    assert_int_equal(recording.reports[0].status, CUDA_ERROR_INVALID_GRAPHICS_CONTEXT);
    recording = (Recording){0};
}
