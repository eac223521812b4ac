#include "claim.h"

#include "ending.h"
#include "host.h"
#include "keep.h"
#include "life.h"

static CUstream stream_of(const cuh_Box *box)
{
    return *CUH_MEMBER_AT(CUstream, box, cuh_box_kind(box)->work_stream_offset);
}

/* A collector ends what the program released earlier, so the stream's capture is not about that. */
static bool find_claimant(cuh_Box *box, cuh_Capture *capture)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (cuh_box_is_ordered(box) || cuh_box_is_inherited(box) || !cuh_ending_may_call_driver() ||
        (cuh_thread.limits & CUH_WHILE_COLLECTING) || cuh_driver.StreamIsCapturing == NULL) {
        return false;
    }
    cuh_HostPause pause = cuh_host_pause();
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    bool is_lost =
        kind->life_offset != 0 && cuh_life_is_over(CUH_MEMBER_AT(cuh_Life, box, kind->life_offset));
    bool is_found =
        !is_lost && cuh_capture_find(capture, stream_of(box)) == CUDA_SUCCESS && capture->id != 0;
    cuh_thread.limits = limits;
    cuh_host_resume(pause);
    return is_found;
}

static void give_to_claimant(cuh_Box *box, const cuh_Capture *capture)
{
    cuh_HostPause pause = cuh_host_pause();
    CUresult status = cuh_keep_quietly(&(cuh_OpaqueHandle){NULL, box}, 1, stream_of(box), capture);
    cuh_host_resume(pause);
    if (status != CUDA_SUCCESS) {
        cuh_box_hold(box);
        cuh_report_status(cuh_box_kind(box)->call_name, &box->entry.key, status,
                          "was skipped and the object leaked, as its graph could not take it");
    }
}

/* The box is ordered from here on, so that a later capture does not claim it. */
void cuh_claim_abandoned(cuh_Box *box)
{
    cuh_Capture capture;
    if (find_claimant(box, &capture)) {
        give_to_claimant(box, &capture);
    }
    cuh_box_add_standing(box, CUH_IS_ORDERED);
}

bool cuh_claim_released(cuh_Box *box)
{
    cuh_Capture capture;
    if (!find_claimant(box, &capture)) {
        return false;
    }
    CUH_STORE(&box->references, 1, CUH_RELEASE);
    cuh_box_add_standing(cuh_box_as_hold(box), CUH_IS_ORDERED);
    give_to_claimant(box, &capture);
    cuh_box_hold_kept(box);
    cuh_box_let_go(box);
    return true;
}
