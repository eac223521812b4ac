#include "driver.h"

#include "capture.h"
#include "fork.h"
#include "host.h"

#include <stdio.h>
#include <string.h>

CUH_BEGIN_HIDDEN

#define OLDEST_DRIVER 12000

/* What a newer driver says where the nodes come with edge data. */
#define LOSSY_QUERY ((CUresult)402)

typedef CUresult (*GetVersion)(int *);
typedef CUresult (*GetProcAddress)(const char *, void **, int, cuuint64_t,
                                   CUdriverProcAddressQueryResult *);

bool cuh_driver_is_loaded;
cuh_FixedDriver cuh_fixed_driver;

static cuh_Mutex loading_mutex;

/* Written once, under the mutex. */
static struct {
    bool attempted;
    CUresult status;
    int version;
    char path[4096];
    char failure[512];
    const char *missing[CUH_DRIVER_FUNCTION_COUNT];
    size_t missing_count;
} loaded;

/* A child forked halfway through loading simply loads again. */
CUH_FORGET_AT_FORK(loading_mutex, NULL)

/* Asking at the pinned version, and no other, is what keeps a newer variant out. */
static bool resolve_function(GetProcAddress get_address, const cuh_DriverFunction *function)
{
    CUdriverProcAddressQueryResult found;
    void *address = NULL;
    if (function->version > loaded.version ||
        get_address(function->name, &address, function->version, CU_GET_PROC_ADDRESS_LEGACY_STREAM,
                    &found) != CUDA_SUCCESS) {
        address = NULL;
    }
    memcpy(function->slot, &address, sizeof address);
    return address != NULL;
}

static void resolve_functions(GetProcAddress get_address)
{
    loaded.missing_count = 0;
    for (size_t i = 0; i < CUH_DRIVER_FUNCTION_COUNT; i++) {
        if (!resolve_function(get_address, &cuh_driver_functions[i])) {
            loaded.missing[loaded.missing_count++] = cuh_driver_functions[i].name;
        }
    }
    static const cuh_DriverFunction fixed[] = {
        {"cuCtxFromGreenCtx", 12040, &cuh_fixed_driver.CtxFromGreenCtx},
        {"cuStreamGetCaptureInfo", 11030, &cuh_fixed_driver.StreamGetCaptureInfo},
        {"cuStreamGetCtx", 9020, &cuh_fixed_driver.StreamGetCtx},
        {"cuStreamGetCtx", 12050, &cuh_fixed_driver.StreamGetCtxAndGreenCtx},
        {"cuStreamUpdateCaptureDependencies", 11030,
         &cuh_fixed_driver.StreamUpdateCaptureDependencies},
    };
    for (size_t i = 0; i < sizeof fixed / sizeof fixed[0]; i++) {
        (void)resolve_function(get_address, &fixed[i]);
    }
}

CUresult cuh_capture_describe(cuh_Capture *capture, CUstream stream)
{
    if (cuh_fixed_driver.StreamGetCaptureInfo == NULL) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    CUstreamCaptureStatus state = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status =
        cuh_fixed_driver.StreamGetCaptureInfo(stream, &state, &capture->id, &capture->graph,
                                              &capture->last_nodes, &capture->last_node_count);
    if (status == LOSSY_QUERY) {
        capture->last_node_count = 0;
        status = cuh_fixed_driver.StreamGetCaptureInfo(stream, &state, &capture->id,
                                                       &capture->graph, NULL, NULL);
    }
    if (state != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        *capture = (cuh_Capture){.is_open = state != CU_STREAM_CAPTURE_STATUS_NONE};
    }
    return status;
}

static CUresult fail(CUresult status, const char *why)
{
    snprintf(loaded.failure, sizeof loaded.failure, "%s", why);
    return status;
}

static CUresult load(void)
{
    const char *file = cuh_os_trusted_environment(CUH_DRIVER_VARIABLE);
    if (file == NULL) {
        /* This one serves every layer in the process, whatever its name. */
        file = cuh_os_trusted_environment("CUHANDLE_DRIVER");
    }
    bool is_systems = file == NULL;
    file = is_systems ? CUH_DRIVER_FILE : file;
    void *library = cuh_os_open_library(file, is_systems, loaded.failure, sizeof loaded.failure);
    snprintf(loaded.path, sizeof loaded.path, "%s", file);
    if (library == NULL) {
        return CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
    }

    cuh_Function get_version = cuh_os_find_function(library, "cuDriverGetVersion");
    if (get_version == NULL) {
        return fail(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "the file is not a CUDA driver");
    }
    cuh_os_file_of(get_version, loaded.path, sizeof loaded.path);
    CUresult status = ((GetVersion)get_version)(&loaded.version);
    if (status != CUDA_SUCCESS) {
        return fail(status, status == CUDA_ERROR_STUB_LIBRARY ? "the file is the toolkit's stub"
                                                              : "cuDriverGetVersion failed");
    }
    cuh_Function get_address = cuh_os_find_function(library, "cuGetProcAddress_v2");
    if (loaded.version < OLDEST_DRIVER || get_address == NULL) {
        return fail(CUDA_ERROR_NOT_SUPPORTED, "the driver is older than CUDA 12.0");
    }
    resolve_functions((GetProcAddress)get_address);
    cuh_os_pin_layer();
    return CUDA_SUCCESS;
}

CUresult cuh_driver_load_once(void)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_mutex_lock(&loading_mutex);
    if (!loaded.attempted) {
        loaded.status = load();
        loaded.attempted = true;
    }
    CUresult status = loaded.status;
    CUH_STORE(&cuh_driver_is_loaded, status == CUDA_SUCCESS, CUH_RELEASE);
    cuh_mutex_unlock(&loading_mutex);
    cuh_host_resume(pause);
    return status;
}

CUresult cuh_init(void)
{
    cuh_HostPause pause = cuh_host_pause();
    CUresult status = cuh_driver_load();
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.Init != NULL ? cuh_driver.Init(0) : CUDA_ERROR_NOT_SUPPORTED;
    }
    cuh_host_resume(pause);
    return status;
}

CUresult cuh_driver_info(cuh_DriverInfo *info)
{
    if (info == NULL || info->size < sizeof info->size) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUresult status = cuh_driver_load();

    cuh_DriverInfo full = {
        .size = info->size < sizeof full ? info->size : sizeof full,
        .path = loaded.path,
        .version = loaded.version,
        .missing = loaded.missing,
        .missing_count = loaded.missing_count,
        .failure = status != CUDA_SUCCESS ? loaded.failure : NULL,
    };
    memcpy(info, &full, full.size);
    return status;
}

int cuh_version(void)
{
    return CUH_VERSION;
}

CUH_END_HIDDEN
