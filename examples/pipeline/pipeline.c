/*
 * One stream uploads, another works and downloads, and a captured graph does the last step. Each
 * buffer on the device is released as soon as its work is queued, and the host waits only once, at
 * the end.
 *
 *     cc pipeline.c $(pkg-config --cflags --libs cuhandle) -lcuda
 */
#include <cuhandle.h>

#include <stdio.h>
#include <stdlib.h>

#define BATCHES 8

typedef struct Pipeline {
    cuh_ContextHandle context;
    cuh_StreamHandle uploading;
    cuh_StreamHandle working;
    cuh_DevicePtrHandle staging; /* page-locked, one int for each batch */
    cuh_DevicePtrHandle results; /* the same on the device */
} Pipeline;

static void check(CUresult status)
{
    if (status != CUDA_SUCCESS) {
        fprintf(stderr, "%s\n", cuh_error_name(status));
        exit(EXIT_FAILURE);
    }
}

static int *ints_of(cuh_DevicePtrHandle pinned)
{
    return (int *)(uintptr_t)pinned.raw;
}

static void run_batch(const Pipeline *pipeline, int number)
{
    cuh_DevicePtrHandle input;
    cuh_EventHandle uploaded;
    check(cuh_deviceptr_alloc_async(&input, sizeof(int), pipeline->uploading));
    check(cuh_acquire_event_handle(&uploaded, pipeline->context, NULL));

    int *staged = &ints_of(pipeline->staging)[number];
    *staged = number * number;
    check(cuMemcpyHtoDAsync(input.raw, staged, sizeof(int), pipeline->uploading.raw));
    check(cuEventRecord(uploaded.raw, pipeline->uploading.raw));

    /* A copy stands in for a kernel. `input` is freed on the other stream, so it needs the keep. */
    CUdeviceptr result = pipeline->results.raw + (size_t)number * sizeof(int);
    check(cuStreamWaitEvent(pipeline->working.raw, uploaded.raw, 0));
    check(cuMemcpyDtoDAsync(result, input.raw, sizeof(int), pipeline->working.raw));
    check(cuh_keep(pipeline->working, input));

    cuh_release(&uploaded);
    cuh_release(&input);
}

/* The exec keeps the results, because its graph was told to during the capture. */
static cuh_GraphExecHandle capture_download(const Pipeline *pipeline, cuh_DevicePtrHandle to)
{
    CUstream stream = pipeline->working.raw;
    CUgraph captured = NULL;
    check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    check(cuMemcpyDtoHAsync(ints_of(to), pipeline->results.raw, BATCHES * sizeof(int), stream));
    check(cuh_keep(pipeline->working, pipeline->results));
    check(cuStreamEndCapture(stream, &captured));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    check(cuh_create_graph_handle(&graph, captured));
    check(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    cuh_release(&graph);
    return exec;
}

int main(void)
{
    Pipeline pipeline;
    cuh_DevicePtrHandle answer;
    check(cuh_init());
    check(cuh_get_primary_context(&pipeline.context, 0));
    check(cuCtxSetCurrent(pipeline.context.raw));
    check(cuh_create_stream_handle(&pipeline.uploading, pipeline.context, CU_STREAM_NON_BLOCKING, 0,
                                   NULL));
    check(cuh_create_stream_handle(&pipeline.working, pipeline.context, CU_STREAM_NON_BLOCKING, 0,
                                   NULL));
    check(cuh_deviceptr_alloc_async(&pipeline.results, BATCHES * sizeof(int), pipeline.working));
    check(cuh_deviceptr_alloc_host(&pipeline.staging, BATCHES * sizeof(int)));
    check(cuh_deviceptr_alloc_host(&answer, BATCHES * sizeof(int)));

    for (int number = 0; number < BATCHES; number++) {
        run_batch(&pipeline, number);
    }
    cuh_GraphExecHandle download = capture_download(&pipeline, answer);
    cuh_release(&pipeline.results);
    check(cuGraphLaunch(download.raw, pipeline.working.raw));
    cuh_release(&download);

    check(cuStreamSynchronize(pipeline.working.raw));
    for (int number = 0; number < BATCHES; number++) {
        printf(number + 1 < BATCHES ? "%d " : "%d\n", ints_of(answer)[number]);
    }
    cuh_release(&answer);
    cuh_release(&pipeline.staging);
    cuh_release(&pipeline.working);
    cuh_release(&pipeline.uploading);
    cuh_free_spare_events(pipeline.context);
    cuh_release(&pipeline.context);
    cuh_retry_deferred_cleanup();
    return EXIT_SUCCESS;
}
