#include "apart.h"

#include "report.h"

/* Several times as long as ending an NCCL communicator takes. */
#define MILLISECONDS_OF_PATIENCE 2000

typedef struct Errand {
    cuh_Box *box;
    CUresult (*end)(uintptr_t raw, int *library_status);
    CUresult status;
    int library_status;
    bool has_one_left; /* of the caller and the thread. The other then frees it; atomic */
} Errand;

static void free_errand(Errand *errand)
{
    cuh_box_release(errand->box);
    free(errand);
}

static void make_the_call(Errand *errand)
{
    errand->status = errand->end(errand->box->entry.key, &errand->library_status);
}

static void run_errand(void *argument)
{
    Errand *errand = argument;
    make_the_call(errand);
    if (CUH_EXCHANGE(&errand->has_one_left, true, CUH_ACQ_REL)) {
        cuh_report_status("an early end", &errand->box->entry.key, errand->status, NULL);
        free_errand(errand);
    }
}

/* Without a thread, the call is still better made than not. */
CUresult cuh_end_apart(cuh_Box *box, CUresult (*end)(uintptr_t raw, int *library_status),
                       int *library_status)
{
    Errand *errand = malloc(sizeof *errand);
    if (errand == NULL) {
        CUH_STORE(&box->superseded, false, CUH_RELAXED);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *errand = (Errand){cuh_box_retain(box), .end = end};
    if (!cuh_os_start_thread(run_errand, errand)) {
        make_the_call(errand);
        errand->has_one_left = true;
    }
    for (int waited = 0;
         !CUH_LOAD(&errand->has_one_left, CUH_ACQUIRE) && waited < MILLISECONDS_OF_PATIENCE;
         waited++) {
        cuh_os_sleep(1);
    }
    if (!CUH_EXCHANGE(&errand->has_one_left, true, CUH_ACQ_REL)) {
        return CUDA_SUCCESS;
    }
    CUresult status = errand->status;
    if (library_status != NULL) {
        *library_status = errand->library_status;
    }
    free_errand(errand);
    return status;
}
