/* A host function runs on the driver's thread, so its owners are dropped by deferred cleanup. */
#include "layer.h"

typedef struct Launch {
    cuh_Deferred item;
    CUhostFn function;
    void *user_data;
    cuh_Box *owners[2];
} Launch;

static void drop_owners(cuh_Deferred *item)
{
    Launch *launch = (Launch *)item;
    cuh_box_release(launch->owners[0]);
    cuh_box_release(launch->owners[1]);
    free(launch);
}

static void CUDA_CB run_host_function(void *argument)
{
    Launch *launch = argument;
    unsigned limits = cuh_ending_limit(CUH_IN_A_CALLBACK);
    launch->function(launch->user_data);
    cuh_ending_restore_limits(limits);
    cuh_deferred_push(launch);
}

CUresult cuh_host_function_launch(cuh_StreamHandle h_stream, CUhostFn function, void *user_data,
                                  cuh_OpaqueHandle owner0, cuh_OpaqueHandle owner1)
{
    if (function == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    /* A captured launch would run any number of times, and so has no moment to drop its owners. */
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status = cuh_driver.StreamIsCapturing(h_stream.raw, &capture);
    if (status != CUDA_SUCCESS || capture != CU_STREAM_CAPTURE_STATUS_NONE) {
        return status != CUDA_SUCCESS ? status : CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    cuh_deferred_expect_more();
    Launch *launch = malloc(sizeof *launch);
    if (launch == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *launch = (Launch){
        .item = {.run = drop_owners, .only_releases = true},
        .function = function,
        .user_data = user_data,
        .owners = {cuh_box_retain(owner0.box), cuh_box_retain(owner1.box)},
    };
    status = cuh_driver.LaunchHostFunc(h_stream.raw, run_host_function, launch);
    if (status != CUDA_SUCCESS) {
        drop_owners(&launch->item);
    }
    return status;
}
