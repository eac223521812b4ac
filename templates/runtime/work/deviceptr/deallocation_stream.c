/* The stream that a release follows. A default token is bound to the context that it meant. */
#include "cleanup.h"
#include "host.h"
#include "steps.h"
#include "tracked.h"
#include "types.h"

static const cuh_Kind bound_token_kind = {
    .head = {cuh_box_release_counted},
    .kept = CUH_KEPT(offsetof(cuh_StreamHandleBox, context.box)),
};

static bool is_default_token(cuh_StreamHandle stream)
{
    return stream.box != NULL && cuh_stream_is_default(stream.raw);
}

static CUresult bind_to_current_context(cuh_StreamHandle *out, CUstream token)
{
    cuh_ContextHandle context = {0};
    cuh_HostPause pause = cuh_host_pause();
    CUresult status = CUH_DRIVER_WITH(cuh_driver.CtxGetCurrent);
    if (status == CUDA_SUCCESS) {
        status = cuh_current_context(&context);
    }
    cuh_host_resume(pause);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    if (context.box == NULL) {
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    cuh_StreamHandleBox *box = cuh_box_new(&bound_token_kind, sizeof *box);
    if (box == NULL) {
        cuh_box_release(context.box);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->context = context;
    box->base.entry.key = (uintptr_t)token;
    *out = (cuh_StreamHandle){token, &box->base};
    cuh_track(out->box, "default stream", "a deallocation stream", 0);
    return CUDA_SUCCESS;
}

/* Only a release that calls the driver on the stream needs to know whether that still exists. */
static cuh_Life life_of_deallocation_stream(const cuh_Box *box, cuh_StreamHandle stream)
{
    cuh_Life life = {0};
    cuh_ContextHandle context = cuh_StreamHandle_get_context(stream);
    bool is_known = cuh_box_is_counted(context.box) ? !cuh_box_kind(context.box)->is_green
                                                    : is_default_token(stream);
    if (cuh_box_kind(box)->free_stream_offset != 0 && is_known) {
        life = cuh_life_of(context.raw);
    } else if (cuh_box_kind(box)->free_stream_offset != 0) {
        (void)cuh_life_of_stream(&life, stream.raw, NULL);
    }
    life.thread = cuh_thread_number();
    return life;
}

CUresult cuh_deallocation_stream_record(cuh_Box *box, cuh_DeallocationStream *recorded,
                                        cuh_StreamHandle stream)
{
    if (is_default_token(stream) && cuh_StreamHandle_get_context(stream).box == NULL) {
        CUresult status = bind_to_current_context(&stream, stream.raw);
        if (status != CUDA_SUCCESS) {
            return status;
        }
    } else {
        cuh_box_retain(stream.box);
    }
    cuh_box_reclaim(box);
    cuh_Box *replaced = recorded->handle.box;
    *recorded = (cuh_DeallocationStream){stream, life_of_deallocation_stream(box, stream), false};
    cuh_box_release(replaced);
    return CUDA_SUCCESS;
}

/* An empty stream means the releasing thread's context. A collector's has nothing to do with it. */
static bool lacks_a_context(void)
{
    return (cuh_thread.limits & CUH_WHILE_COLLECTING) || cuh_life_of_current().context == NULL;
}

cuh_Place cuh_deallocation_stream_find(const cuh_Box *box, cuh_DeallocationStream *recorded)
{
    cuh_StreamHandle *stream = &recorded->handle;
    stream->raw = cuh_stream_within_reach(stream->raw, recorded->life.thread);
    if (!cuh_stream_is_default(stream->raw)) {
        return (cuh_Place){0};
    }
    cuh_ContextHandle context = cuh_StreamHandle_get_context(*stream);
    if (stream->box == NULL && recorded->life.context != NULL && lacks_a_context()) {
        context.raw = recorded->life.context;
    }
    /* What the program's own callback does with the stream is its own affair. */
    return cuh_box_kind(box)->runs_user_code
               ? cuh_cleanup_place(context.raw, context.box, recorded->life.thread)
               : cuh_cleanup_place_on(stream->raw, context.raw, context.box, recorded->life.thread);
}

cuh_Place cuh_deallocation_stream_place(const cuh_Box *box, cuh_DeallocationStream *recorded)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    recorded->is_gone = cuh_life_is_over(&recorded->life);
    if (kind->free_stream_offset != 0 && (cuh_box_is_ordered(box) || recorded->is_gone)) {
        recorded->handle.raw = kind->waits_for_stream ? CUH_FINISHED_STREAM : recorded->handle.raw;
        return (cuh_Place){0};
    }
    return cuh_deallocation_stream_find(box, recorded);
}

cuh_Place cuh_deallocation_stream_place_before(const cuh_Box *box, cuh_DeallocationStream *recorded,
                                               cuh_Place call)
{
    cuh_Place wait = cuh_deallocation_stream_place(box, recorded);
    call.context_of_wait = wait.context != NULL ? wait.context : call.context;
    call.is_barred = call.is_barred || wait.is_barred;
    return call;
}

CUresult cuh_deviceptr_set_stream(cuh_DevicePtrHandle h, cuh_StreamHandle h_stream)
{
    if (!cuh_box_is_counted(h.box)) {
        return CUDA_SUCCESS;
    }
    return cuh_deallocation_stream_record(h.box, &((cuh_DevicePtrHandleBox *)h.box)->stream,
                                          h_stream);
}
