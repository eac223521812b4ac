#include "device.h"

#include "samples.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define BUSY_NANOSECONDS 200000000

static cuh_DriverInfo driver = {.size = sizeof driver};

static void *exported(const char *name)
{
    return dlsym(dlopen(driver.path, RTLD_LAZY), name);
}

void *device_symbol(const char *name)
{
    if (exported(name) == NULL) {
        runner_skip("driver %d has no %s", driver.version, name);
    }
    return exported(name);
}

bool device_is_fake(void)
{
    return exported("fake_start_work") != NULL;
}

void device_must(CUresult status, const char *call)
{
    if (status == CUDA_ERROR_NOT_SUPPORTED) {
        runner_skip("this driver or device does not support %s", call);
    }
    if (status != CUDA_SUCCESS) {
        fail_msg("%s gave %s on driver %d", call, cuh_error_name(status), driver.version);
    }
}

void device_need(bool is_there, const char *what)
{
    if (!is_there) {
        runner_skip("this machine has no %s", what);
    }
}

void device_need_devices(int count)
{
    int present = 0;
    MUST(DRIVER(cuDeviceGetCount, 2000)(&present));
    if (present < count) {
        runner_skip("it needs %d GPUs", count);
    }
}

void *device_function(const char *name, int version)
{
    PFN_cuGetProcAddress_v12000 find =
        (PFN_cuGetProcAddress_v12000)(uintptr_t)exported("cuGetProcAddress_v2");
    void *address = NULL;
    if (find(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL) != CUDA_SUCCESS ||
        address == NULL) {
        runner_skip("driver %d has no %s", driver.version, name);
    }
    return address;
}

/* A process that has called cuInit cannot fork one that uses CUDA, so a child asks. */
bool device_is_there(void)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        CUresult status = cuh_init();
        if (status == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED || status == CUDA_ERROR_NO_DEVICE ||
            status == CUDA_ERROR_STUB_LIBRARY) {
            runner_skip("no GPU (%s)", cuh_error_name(status));
        }
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    return waitpid(child, &status, 0) != child || WEXITSTATUS(status) != EXIT_SKIPPED;
}

void device_start(void)
{
    MUST(cuh_init());
    MUST(cuh_driver_info(&driver));
    if (device_is_fake()) {
        /* The fake stands in for the libraries too, which the layer looks for in the program. */
        assert_non_null(dlopen(driver.path, RTLD_LAZY | RTLD_GLOBAL));
    }
}

int device_driver_version(void)
{
    return driver.version;
}

CUcontext device_enter(void)
{
    static CUcontext primary;
    if (primary == NULL) {
        MUST(DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary, 0));
    }
    device_set_context(primary);
    return primary;
}

CUcontext device_current_context(void)
{
    CUcontext context = NULL;
    MUST(DRIVER(cuCtxGetCurrent, 4000)(&context));
    return context;
}

void device_set_context(CUcontext context)
{
    MUST(DRIVER(cuCtxSetCurrent, 4000)(context));
}

static CUstream made_once(CUstream *stream)
{
    if (*stream == NULL) {
        CUcontext previous = device_current_context();
        device_enter();
        MUST(DRIVER(cuStreamCreate, 2000)(stream, CU_STREAM_NON_BLOCKING));
        device_set_context(previous);
    }
    return *stream;
}

static CUstream first_stream, other_stream;

CUstream device_stream(void)
{
    return made_once(&first_stream);
}

CUstream device_other_stream(void)
{
    return made_once(&other_stream);
}

void device_reset(void)
{
    CUcontext primary = NULL;
    CUresult status = DRIVER(cuDevicePrimaryCtxReset, 11000)(0);
    if (status == CUDA_ERROR_NOT_PERMITTED) {
        runner_skip("the driver refuses a reset while this resource lives");
    }
    MUST(status);
    MUST(DRIVER(cuDevicePrimaryCtxRetain, 7000)(&primary, 0));
    device_set_context(primary);
    first_stream = other_stream = NULL;
}

void device_launch(const char *kernel, CUstream stream, uint64_t argument)
{
    static CUlibrary library;
    if (library == NULL) {
        MUST(DRIVER(cuLibraryLoadData, 12000)(&library, sample_ptx, NULL, NULL, 0, NULL, NULL, 0));
    }
    CUkernel found = NULL;
    MUST(DRIVER(cuLibraryGetKernel, 12000)(&found, library, kernel));
    MUST(DRIVER(cuLaunchKernel, 4000)((CUfunction)found, 1, 1, 1, 1, 1, 1, 0, stream,
                                      (void *[]){&argument}, NULL));

    /* The fake driver cannot read a kernel's arguments, so it is told what the kernel uses. */
    void (*start_work)(CUstream, uintptr_t) =
        (void (*)(CUstream, uintptr_t))(uintptr_t)exported("fake_start_work");
    if (start_work != NULL) {
        start_work(stream, argument);
    }
}

void device_keep_busy(CUstream stream)
{
    device_launch("pause", stream, BUSY_NANOSECONDS);
}

void device_finish(void)
{
    MUST(DRIVER(cuCtxSynchronize, 2000)());
}

static CUstream capturing;

void device_begin_capture(void)
{
    MUST(DRIVER(cuStreamBeginCapture, 10010)(made_once(&capturing), CU_STREAM_CAPTURE_MODE_GLOBAL));
}

bool device_end_capture(void)
{
    CUgraph graph = NULL;
    bool is_valid = DRIVER(cuStreamEndCapture, 10000)(capturing, &graph) == CUDA_SUCCESS;
    if (is_valid) {
        MUST(DRIVER(cuGraphDestroy, 10000)(graph));
    }
    return is_valid;
}
