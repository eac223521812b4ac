/*
 * A host function's owners go once it has run. After a device fault it never runs, which only a
 * mark behind it shows. So the driver gets a ticket, and whichever comes first takes the launch.
 */
#include "capture.h"
#include "lock.h"
#include "occasions.h"
#include "owners.h"
#include "scope.h"
#include "steps.h"
#include "table.h"
#include "timeline.h"

typedef struct Launch {
    cuh_Entry ticket;
    CUhostFn function;
    void *user_data;
    cuh_Owners *owners;
} Launch;

static struct {
    cuh_Mutex mutex;
    cuh_Table by_ticket;
} launches;
CUH_FORGET_AT_FORK(launches, NULL)

static void end_launch(uintptr_t ticket, bool has_its_turn)
{
    cuh_HostPause pause = cuh_lock(&launches.mutex);
    Launch *launch = (Launch *)cuh_table_find(&launches.by_ticket, ticket);
    if (launch != NULL) {
        cuh_table_remove(&launches.by_ticket, &launch->ticket);
    }
    cuh_unlock(&launches.mutex, pause);
    if (launch != NULL) {
        if (has_its_turn) {
            launch->function(launch->user_data);
        }
        cuh_box_release(&launch->owners->base);
        free(launch);
    }
}

static void CUDA_CB run_host_function(void *ticket)
{
    unsigned limits = cuh_thread_limit(CUH_IN_A_CALLBACK);
    end_launch((uintptr_t)ticket, true);
    cuh_thread.limits = limits;
}

/* The box's raw value is the ticket. */
static void drop_backstop(cuh_Box *backstop)
{
    end_launch(backstop->entry.key, false);
}

static const cuh_Kind backstop_kind = {.head = {cuh_box_release_counted}, .drop = drop_backstop};

/* Without the mark the function still runs, so the launch has succeeded. */
static void mark_launch(cuh_StreamHandle h_stream, cuh_Box *backstop)
{
    cuh_Lane lane;
    CUresult restored = CUDA_SUCCESS;
    CUresult status = cuh_lane_find(&lane, h_stream.raw, h_stream.box, true);
    if (status == CUDA_SUCCESS) {
        status = cuh_timeline_mark(&lane, cuh_box_hold(backstop), false, &restored);
    }
    if (status != CUDA_SUCCESS && !cuh_report_is_moot(status)) {
        backstop->entry.key = 0;
    }
    cuh_scope_report(&(cuh_Scope){0}, restored);
}

CUresult cuh_host_function_launch(cuh_StreamHandle h_stream, CUhostFn function, void *user_data,
                                  cuh_OpaqueHandle owner0, cuh_OpaqueHandle owner1)
{
    /* A captured launch would run any number of times, and so has no moment to drop its owners. */
    CUresult status =
        function != NULL ? cuh_capture_refuse(h_stream.raw) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) {
        return status;
    }
    cuh_collect_after_keeping();
    Launch *launch = malloc(sizeof *launch);
    cuh_Box *backstop = launch != NULL ? cuh_box_new(&backstop_kind, sizeof *backstop) : NULL;
    cuh_Owners *owners =
        backstop != NULL ? cuh_owners_new((cuh_OpaqueHandle[]){owner0, owner1}, 2, NULL) : NULL;
    if (owners == NULL) {
        free(backstop);
        free(launch);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    backstop->entry.key = cuh_new_number();
    *launch = (Launch){{backstop->entry.key, NULL}, function, user_data, owners};
    cuh_mutex_lock(&launches.mutex);
    cuh_table_put(&launches.by_ticket, &launch->ticket);
    cuh_mutex_unlock(&launches.mutex);
    status =
        cuh_driver.LaunchHostFunc(h_stream.raw, run_host_function, (void *)backstop->entry.key);
    if (status == CUDA_SUCCESS) {
        mark_launch(h_stream, backstop);
    }
    cuh_box_release_counted(backstop);
    return status;
}
