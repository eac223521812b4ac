/* Small programs for the command's options and the driver's answers: programs CASE [ARGUMENT]. */
#include "raw.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *argument;

CASE(use_after_destroy, "")
{
    CUstream stream = new_stream(0); /* the stream */
    MUST(cuStreamDestroy(stream));
    for (int i = 0; i < 3; i++) {
        EXPECT(cuStreamSynchronize(stream) != CUDA_SUCCESS); /* the use */
    }
    puts("went on");
}

CASE(context_before_its_streams, "")
{
    new_stream(0);
    MUST(cuDevicePrimaryCtxRelease(0));
}

CASE(exits_with_7, "")
{
    exit(7);
}

CASE(prints_statuses, "")
{
    for (int i = 0; i < 4; i++) {
        printf("%d ", cuMemAlloc(&(CUdeviceptr){0}, 400 << 10));
    }
    int count = 0;
    MUST(cuDeviceGetCount(&count));
    printf("on %d\n", count);
}

CASE(leaks_memory, "")
{
    MUST(cuMemAlloc(&(CUdeviceptr){0}, 100)); /* the leak */
}

CASE(has_a_wrong_child, "")
{
    pid_t child = fork();
    if (child == 0) {
        execl("/proc/self/exe", "programs", "use_after_destroy", NULL);
    }
    EXPECT(waitpid(child, NULL, 0) == child);
}

/* The argument says what it does about a failed second allocation. */
CASE(allocates_twice, "")
{
    CUdeviceptr first = 0;
    CUdeviceptr second = 0;
    MUST(cuMemAlloc(&first, 1));
    CUresult status = cuMemAlloc(&second, 1); /* the second allocation */
    if (status != CUDA_SUCCESS && strcmp(argument, "crash") == 0) {
        abort();
    }
    while (status != CUDA_SUCCESS && strcmp(argument, "hang") == 0) {
        pause();
    }
    if (status == CUDA_SUCCESS || strcmp(argument, "leak") != 0) {
        MUST(cuMemFree(first));
    }
    MUST(status);
    MUST(cuMemFree(second));
}

/* The argument is a file with a line "NAME VERSION SYMBOL" for each variant. */
CASE(finds_functions, "")
{
    FILE *list = fopen(argument, "r");
    char line[128];
    while (fgets(line, sizeof line, list) != NULL) {
        void *address = NULL;
        char *space = strchr(line, ' ');
        *space = '\0';
        int version = (int)strtol(space + 1, &space, 10);
        MUST(cuGetProcAddress(line, &address, version, 0, NULL));
        if (address == NULL || dlsym(RTLD_DEFAULT, strtok(space, " \n")) == NULL) {
            puts(line);
        }
    }
    fclose(list);
}

CASE(calls_what_is_not_modelled, "")
{
    for (int i = 0; i < 2; i++) {
        GIVES(cuFlushGPUDirectRDMAWrites(0, 0), CUDA_ERROR_NOT_SUPPORTED);
    }
}

/* The argument is a file with an image of kernels.cu. The launch's memory is freed too early. */
CASE(launches_from_an_image, "")
{
    CUmodule module = NULL;
    CUfunction function = NULL;
    struct {
        int count;
        CUdeviceptr data;
    } span = {0};
    CUresult status = cuModuleLoad(&module, argument);
    if (status != CUDA_SUCCESS) {
        printf("%d\n", status);
        return;
    }
    CUstream streams[] = {new_stream(CU_STREAM_NON_BLOCKING), new_stream(CU_STREAM_NON_BLOCKING)};
    MUST(cuModuleGetFunction(&function, module, "fill"));
    MUST(cuMemAllocAsync(&span.data, 64, streams[0]));
    MUST(cuCtxSynchronize());
    span.data += 8;
    for (int i = 0; i < 2; i++) {
        MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, streams[1], (void *[]){&span}, NULL));
    }
    MUST(cuMemFreeAsync(span.data - 8, streams[0]));
}

int main(int argc, char **argv)
{
    const Case *chosen = find_case(argc > 1 ? argv[1] : NULL);
    argument = argv[2];
    enter_primary_context();
    chosen->run();
    return 0;
}
