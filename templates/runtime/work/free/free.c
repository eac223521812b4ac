/* Choosing the stream that memory is really freed on. */
#include "free.h"

#include "collect.h"
#include "host.h"
#include "pool_frees.h"
#include "site.h"
#include "timeline.h"
#include "types.h"

static cuh_DeallocationStream *recorded_in(const cuh_Box *box)
{
    return CUH_MEMBER_AT(cuh_DeallocationStream, box, cuh_box_kind(box)->free_stream_offset);
}

CUstream cuh_free_stream(const cuh_Box *box)
{
    return recorded_in(box)->handle.raw;
}

cuh_Place cuh_free_place(cuh_Box *box)
{
    return box->superseded ? (cuh_Place){0} : cuh_deallocation_stream_place(box, recorded_in(box));
}

static bool is_in_its_own_capture(const cuh_Box *box, CUstream stream)
{
    size_t offset = cuh_box_kind(box)->capture_offset;
    cuuint64_t made_in = offset != 0 ? CUH_MEMBER_AT(cuh_MadeIn, box, offset)->id : 0;
    cuuint64_t now = 0;
    return made_in != 0 && cuh_capture_find_id(&now, stream) == CUDA_SUCCESS && now == made_in;
}

/* The graph holds a capture's own memory until its end, but must free it at each launch. */
static void order_or_free(cuh_Box *box, const cuh_DeallocationStream *recorded,
                          cuh_CleanupStep *step)
{
    if (is_in_its_own_capture(box, recorded->handle.raw)) {
        box->superseded = cuh_cleanup_call_on_stream(box, step) && step->called == CUDA_SUCCESS;
    } else {
        cuh_timeline_order(box, recorded->handle.raw, recorded->handle.box, recorded->life.thread,
                           &step->restored);
    }
}

/* Whatever fails here is tried again at the box's end, and reported then. */
void cuh_free_abandon(cuh_Box *box)
{
    cuh_DeallocationStream recorded = *recorded_in(box);
    cuh_HostPause pause = cuh_host_pause();
    cuh_Place place = cuh_deallocation_stream_find(box, &recorded);
    cuh_Scope scope;
    if (!box->superseded && !place.is_barred && !cuh_life_is_over(&recorded.life) &&
        cuh_scope_enter(&scope, place.context) == CUDA_SUCCESS) {
        cuh_CleanupStep step = {0};
        order_or_free(box, &recorded, &step);
        cuh_scope_report(&scope, scope.switched ? cuh_scope_leave(&scope) : step.restored);
    }
    cuh_host_resume(pause);
}

static void free_on(cuh_Box *box, CUstream stream, cuh_CleanupStep *step)
{
    cuh_StreamHandle *recorded = &recorded_in(box)->handle;
    CUstream own = recorded->raw;
    recorded->raw = stream;
    cuh_cleanup_call(box, step);
    recorded->raw = own;
}

/* For memory whose work has all ended. A current context that has been reset refuses the call. */
static CUresult free_without_a_stream(cuh_Box *box)
{
    cuh_CaptureGuard guard = cuh_capture_relax();
    CUcontext current = NULL;
    CUresult status =
        cuh_driver.MemFree != NULL ? cuh_driver.MemFree(box->entry.key) : CUDA_ERROR_NOT_SUPPORTED;
    if (status == CUDA_ERROR_CONTEXT_IS_DESTROYED &&
        cuh_driver.CtxGetCurrent(&current) == CUDA_SUCCESS &&
        cuh_driver.CtxSetCurrent(NULL) == CUDA_SUCCESS) {
        status = cuh_driver.MemFree(box->entry.key);
        (void)cuh_driver.CtxSetCurrent(current);
    }
    cuh_capture_restore(&guard);
    return status;
}

/* A collector that may wait sees the free through, so that its caller can have the memory. */
static bool free_on_idle_stream(cuh_Box *box, cuh_Site *site, cuh_CleanupStep *step)
{
    CUstream idle = NULL;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUresult status = cuh_site_idle_stream(&idle, site, &step->restored);
    cuh_thread.limits = limits;
    if (status != CUDA_SUCCESS) {
        return false;
    }
    free_on(box, idle, step);
    bool may_wait = (limits & CUH_WHILE_COLLECTING) && !(limits & CUH_WITHOUT_WAITS) &&
                    cuh_pool_may_see_a_wait(box) && cuh_driver.StreamSynchronize != NULL;
    cuh_CaptureGuard guard = may_wait ? cuh_capture_relax() : (cuh_CaptureGuard){0};
    bool is_done = may_wait && cuh_driver.StreamSynchronize(idle) == CUDA_SUCCESS;
    cuh_capture_restore(&guard);
    if (!is_done) {
        cuh_pool_mark_free(box, idle, NULL, cuh_thread_number(), step);
    }
    return true;
}

/* A new stream behind the work on the memory's own. False if there is none to be had. */
static bool free_on_side_stream(cuh_Box *box, cuh_Site *site, CUevent *event, cuh_CleanupStep *step)
{
    CUstream side = NULL;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUresult status = cuh_driver.StreamWaitEvent != NULL ? cuh_capture_refuse(cuh_free_stream(box))
                                                         : CUDA_ERROR_NOT_SUPPORTED;
    status = status == CUDA_SUCCESS ? cuh_site_need_event(event, site, &step->restored) : status;
    status = status == CUDA_SUCCESS
                 ? cuh_site_record(*event, cuh_free_stream(box), recorded_in(box)->life.thread)
                 : status;
    status = status == CUDA_SUCCESS ? cuh_site_new_stream(&side, site, &step->restored) : status;
    status = status == CUDA_SUCCESS ? cuh_driver.StreamWaitEvent(side, *event, 0) : status;
    cuh_thread.limits = limits;
    if (status == CUDA_SUCCESS) {
        free_on(box, side, step);
        cuh_pool_mark_free(box, side, NULL, cuh_thread_number(), step);
    } else {
        step->called = status;
    }
    if (side != NULL) {
        (void)cuh_driver.StreamDestroy(side);
    }
    return status == CUDA_SUCCESS || cuh_capture_is_why(status);
}

static bool free_on_private_stream(cuh_Box *box, cuh_CleanupStep *step)
{
    cuh_Life life = recorded_in(box)->life;
    cuh_Site *site = NULL;
    CUevent event = NULL;
    bool is_ordered = cuh_box_is_ordered(box);
    if ((!is_ordered && cuh_life_of_stream(&life, cuh_free_stream(box), NULL) != CUDA_SUCCESS) ||
        life.context == NULL || cuh_site_enter(&site, life, &event) != CUDA_SUCCESS) {
        return false;
    }
    bool is_settled = is_ordered ? free_on_idle_stream(box, site, step)
                                 : free_on_side_stream(box, site, &event, step);
    cuh_site_leave(site, event);
    return is_settled;
}

/*
 * A collector's free could land in a capture that begins at that moment. And driver 580 crashes if
 * one thread frees on a stream while another launches a graph there that holds a user object.
 */
static bool must_stay_off_its_stream(const cuh_Box *box)
{
    bool may_meet_a_launch = CUH_LOAD(&cuh_user_object_count, CUH_RELAXED) > 0 &&
                             recorded_in(box)->life.thread != cuh_thread_number();
    return ((cuh_thread.limits & CUH_WHILE_COLLECTING) || may_meet_a_launch) &&
           !is_in_its_own_capture(box, cuh_free_stream(box));
}

void cuh_free_call(cuh_Box *box, cuh_CleanupStep *step)
{
    const cuh_DeallocationStream *recorded = recorded_in(box);
    if (box->superseded) {
        return;
    }
    if (recorded->is_gone || cuh_box_is_ordered(box)) {
        if (recorded->is_gone || !free_on_private_stream(box, step)) {
            step->called = free_without_a_stream(box);
        }
    } else if (!(must_stay_off_its_stream(box) && free_on_private_stream(box, step)) &&
               !cuh_cleanup_call_on_stream(box, step)) {
        cuh_pool_mark_free(box, recorded->handle.raw, recorded->handle.box, recorded->life.thread,
                           step);
    }
}
