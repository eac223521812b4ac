#include "tracking.h"

#include "driver_table.h"
#include "lock.h"
#include "report.h"
#include "tracking_records.h"

#include <stdlib.h>
#include <string.h>

CUH_BEGIN_HIDDEN

bool cuh_tracking_is_on;
cuh_Records cuh_records;

static bool takes_stacks;
static bool prints_at_exit;

static void note_outcome(cuh_Box *box, cuh_Outcome outcome)
{
    cuh_HostPause pause = cuh_lock(&cuh_records.mutex);
    cuh_Record *record = cuh_record_of(box);
    if (record != NULL && outcome == CUH_ENDED) {
        cuh_table_remove(&cuh_records.table, &record->entry);
        free(record);
    } else if (record != NULL) {
        record->outcome = outcome;
    }
    cuh_unlock(&cuh_records.mutex, pause);
}

void cuh_track_handles(bool with_stacks)
{
    CUH_STORE(&takes_stacks, with_stacks, CUH_RELAXED);
    CUH_STORE(&cuh_box_watchers.tracking, note_outcome, CUH_RELEASE);
    CUH_STORE(&cuh_tracking_is_on, true, CUH_RELEASE);
}

/* What a child inherits is its parent's to release. */
CUH_FORGET_AT_FORK(cuh_records, NULL)

CUH_AT_LOAD(read_environment)
{
    const char *wanted = cuh_os_trusted_environment(CUH_TRACK_VARIABLE);
    wanted = wanted != NULL ? wanted : cuh_os_trusted_environment("CUHANDLE_TRACK");
    prints_at_exit = wanted != NULL && strcmp(wanted, "0") != 0;
    if (prints_at_exit) {
        cuh_track_handles(strcmp(wanted, "stack") == 0);
    }
}

CUH_AT_UNLOAD(print_leaks)
{
    if (prints_at_exit && cuh_census_print(true) != CUDA_SUCCESS) {
        cuh_print_line("the live handles cannot be listed, as memory ran out");
    }
}

void cuh_tracking_add(cuh_Box *box, const char *type, const char *function, size_t bytes)
{
    if (!cuh_box_is_counted(box)) {
        return;
    }
    const char *stack = CUH_LOAD(&takes_stacks, CUH_RELAXED) ? cuh_tracking_stack() : NULL;
    cuh_Record *record = malloc(sizeof *record);
    cuh_HostPause pause = cuh_lock(&cuh_records.mutex);
    if (record == NULL) {
        cuh_records.is_incomplete = true;
    } else if (cuh_record_of(box) != NULL) {
        cuh_record_of(box)->outcome = CUH_ENDED; /* a lookup may have revived it */
        free(record);
    } else {
        *record = (cuh_Record){
            .entry.key = (uintptr_t)box,
            .number = ++cuh_records.last_number,
            .facts = {sizeof record->facts, type, function, .bytes = bytes, .stack = stack},
        };
        cuh_table_put(&cuh_records.table, &record->entry);
    }
    cuh_unlock(&cuh_records.mutex, pause);
}

void cuh_tracking_hold(cuh_Box *holder, const cuh_OpaqueHandle *held, size_t count, cuh_Box *keeper)
{
    cuh_Record *record = CUH_LOAD(&cuh_tracking_is_on, CUH_RELAXED) ? malloc(sizeof *record) : NULL;
    if (record != NULL) {
        *record = (cuh_Record){{(uintptr_t)holder, NULL}, .hold = {held, count, keeper}};
        cuh_HostPause pause = cuh_lock(&cuh_records.mutex);
        record->number = cuh_records.last_number;
        cuh_table_put(&cuh_records.table, &record->entry);
        cuh_unlock(&cuh_records.mutex, pause);
    }
}

CUH_END_HIDDEN
