/* The stream that a pointer is freed on. A default token is bound to the context it meant. */
#include "layer.h"

static const cuh_Kind bound_token_kind = {
    .head = {cuh_box_release_counted},
    .drop = cuh_StreamHandle_drop_fields,
    .kept = CUH_KEPT(offsetof(cuh_StreamHandleBox, context.box)),
};

static bool is_default_token(cuh_StreamHandle stream)
{
    return stream.box != NULL && (stream.raw == NULL || stream.raw == CU_STREAM_LEGACY ||
                                  stream.raw == CU_STREAM_PER_THREAD);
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
    cuh_StreamHandleBox *box = malloc(sizeof *box);
    if (box == NULL) {
        cuh_box_release(context.box);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *box = (cuh_StreamHandleBox){.base = cuh_box_start(&bound_token_kind), .context = context};
    box->base.entry.key = (uintptr_t)token;
    *out = (cuh_StreamHandle){token, &box->base};
    cuh_track(out->box, "default stream", "a deallocation stream", 0);
    return CUDA_SUCCESS;
}

CUresult cuh_deallocation_stream_record(cuh_DeallocationStream *recorded, cuh_StreamHandle stream)
{
    if (is_default_token(stream) && cuh_StreamHandle_get_context(stream).box == NULL) {
        CUresult status = bind_to_current_context(&stream, stream.raw);
        if (status != CUDA_SUCCESS) {
            return status;
        }
    } else {
        cuh_box_retain(stream.box);
    }
    cuh_Box *replaced = recorded->handle.box;
    recorded->handle = stream;
    recorded->recorder = cuh_os_thread();
    recorded->thread = stream.raw == CU_STREAM_PER_THREAD ? cuh_thread_number() : 0;
    cuh_box_release(replaced);
    return CUDA_SUCCESS;
}

cuh_Place cuh_deallocation_stream_place(const cuh_DeallocationStream *recorded)
{
    if (!is_default_token(recorded->handle)) {
        return (cuh_Place){0};
    }
    return (cuh_Place){
        .context = cuh_StreamHandle_get_context(recorded->handle).raw,
        .ordering_lost = recorded->thread != 0 && !cuh_thread_is_current(recorded->thread),
        .thread = recorded->thread,
    };
}

cuh_Place cuh_deallocation_stream_place_before(const cuh_DeallocationStream *recorded,
                                               CUcontext context)
{
    cuh_Place place = cuh_deallocation_stream_place(recorded);
    place.context_of_wait = place.context != NULL ? place.context : context;
    place.context = context;
    return place;
}

CUstream cuh_stream_of_free(const cuh_Box *box)
{
    size_t offset = cuh_box_kind(box)->free_stream_offset;
    return CUH_MEMBER_AT(cuh_DeallocationStream, box, offset)->handle.raw;
}

cuh_Place cuh_place_of_free(const cuh_Box *box)
{
    size_t offset = cuh_box_kind(box)->free_stream_offset;
    return cuh_deallocation_stream_place(CUH_MEMBER_AT(cuh_DeallocationStream, box, offset));
}

CUresult cuh_deviceptr_set_stream(cuh_DevicePtrHandle h, cuh_StreamHandle h_stream)
{
    if (!cuh_box_is_counted(h.box)) {
        return CUDA_SUCCESS;
    }
    return cuh_deallocation_stream_record(&((cuh_DevicePtrHandleBox *)h.box)->stream, h_stream);
}
