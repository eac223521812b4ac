/* The list of live handles, with who keeps whom. */
#include "lock.h"
#include "tracking_records.h"

#include <stdlib.h>

CUH_BEGIN_HIDDEN

static const char *const reasons[] = {
    [CUH_DRIVER_FORBIDS_CALLS] =
        "its release is pending, as it came where the driver forbids calls",
    [CUH_STREAM_IS_CAPTURING] = "its release is pending, as its stream was capturing",
    [CUH_WORK_IS_QUEUED] = "its release is pending until queued work has run",
    [CUH_WOULD_WAIT] = "its release is pending, as it waits for the device",
    [CUH_WOULD_RUN_USER_CODE] = "its release is pending, as it runs the program's own code",
    [CUH_NEEDS_ANOTHER_THREAD] = "its release is pending for another thread",
    [CUH_KEPT_FOR_SPARES] = "its release is pending, as a library has spares in it",
    [CUH_LEAKED] = "its release failed, so it has leaked",
    [CUH_LEFT_TO_EXIT] = "its release would wait after the embedding program has ended",
};

typedef void (*EdgeVisitor)(cuh_LiveHandle *kept, const cuh_LiveHandle *keeper);

static cuh_Box *box_of(const cuh_Record *record)
{
    return (cuh_Box *)record->entry.key;
}

/* The reference that a thread's cache has to its primary context is no leak. */
static size_t references_to(cuh_Box *box)
{
    size_t count = cuh_box_use_count(box);
    size_t offset = cuh_box_kind(box)->reserve_offset;
    cuh_Reserve *reserve = (cuh_Reserve *)((char *)box + offset);
    return count - (count > 0 && offset != 0 && CUH_LOAD(&reserve->thread, CUH_RELAXED) != 0);
}

static int by_age(const void *left, const void *right)
{
    uint64_t a = (*(cuh_Record *const *)left)->number;
    uint64_t b = (*(cuh_Record *const *)right)->number;
    return (a > b) - (a < b);
}

/* Puts the records of the live boxes into `records`, oldest first, and gives their count. */
static size_t gather(cuh_Record **records)
{
    size_t count = 0;
    for (cuh_Entry *entry = NULL; (entry = cuh_table_next(&cuh_records.table, entry)) != NULL;) {
        cuh_Record *record = (cuh_Record *)entry;
        record->counted = NULL;
        if (record->facts.type != NULL &&
            (references_to(box_of(record)) > 0 || record->outcome != CUH_ENDED)) {
            records[count++] = record;
        }
    }
    qsort(records, count, sizeof(cuh_Record *), by_age);
    return count;
}

static cuh_LiveHandle *counted_as(const cuh_Box *box)
{
    const cuh_Record *record = cuh_record_of(box);
    return record != NULL ? record->counted : NULL;
}

/* A keeper that is younger than the holder is another box at the same address. */
static void visit_held(const cuh_Record *holder, EdgeVisitor visit)
{
    const cuh_Record *keeper = cuh_record_of(holder->hold.keeper);
    bool has_keeper = keeper != NULL && keeper->number <= holder->number && keeper->counted != NULL;
    for (size_t i = 0; i < holder->hold.count; i++) {
        cuh_LiveHandle *kept = counted_as(holder->hold.handles[i].box);
        if (kept != NULL && holder->hold.keeper == NULL) {
            kept->pending = "queued or captured work keeps it";
        } else if (kept != NULL && has_keeper) {
            visit(kept, keeper->counted);
        }
    }
}

static void visit_edges(EdgeVisitor visit)
{
    for (cuh_Entry *entry = NULL; (entry = cuh_table_next(&cuh_records.table, entry)) != NULL;) {
        const cuh_Record *record = (cuh_Record *)entry;
        cuh_Box *kept = NULL;
        for (size_t i = 0; record->counted != NULL && cuh_box_nth_kept(&kept, box_of(record), i);
             i++) {
            if (counted_as(kept) != NULL) {
                visit(counted_as(kept), record->counted);
            }
        }
        visit_held(record, visit);
    }
}

/* A census has its handles in the order of their making. */
static int by_address(const void *left, const void *right)
{
    const cuh_LiveHandle *a = *(const cuh_LiveHandle *const *)left;
    const cuh_LiveHandle *b = *(const cuh_LiveHandle *const *)right;
    return (a > b) - (a < b);
}

/* Until the census is complete, a handle's `size` is the room for its keepers. */
static void count_keeper(cuh_LiveHandle *kept, const cuh_LiveHandle *keeper)
{
    (void)keeper;
    kept->size++;
}

/* An edge that another thread has moved since the count may find no room. */
static void add_keeper(cuh_LiveHandle *kept, const cuh_LiveHandle *keeper)
{
    if (kept->keeper_count < kept->size) {
        ((const cuh_LiveHandle **)kept->keepers)[kept->keeper_count++] = keeper;
    }
}

static bool link_keepers(cuh_Census *census)
{
    size_t edges = 0;
    visit_edges(count_keeper);
    for (size_t i = 0; i < census->count; i++) {
        edges += census->handles[i].size;
    }
    census->keepers = calloc(edges + 1, sizeof(cuh_LiveHandle *));
    if (census->keepers == NULL) {
        return false;
    }
    for (size_t i = 0, used = 0; i < census->count; used += census->handles[i++].size) {
        census->handles[i].keepers = census->keepers + used;
    }
    visit_edges(add_keeper);
    return true;
}

/* The program has done its part for these, so they alone make no report at exit. */
static bool is_ready_to_run(cuh_Outcome outcome)
{
    return outcome == CUH_WOULD_WAIT || outcome == CUH_WOULD_RUN_USER_CODE ||
           outcome == CUH_KEPT_FOR_SPARES || outcome == CUH_LEFT_TO_EXIT;
}

static bool take_locked(cuh_Census *census, cuh_Record **records)
{
    census->count = gather(records);
    for (size_t i = 0; i < census->count; i++) {
        cuh_LiveHandle *handle = records[i]->counted = &census->handles[i];
        *handle = records[i]->facts;
        handle->raw = cuh_box_live_raw(box_of(records[i]));
        handle->pending = reasons[records[i]->outcome];
        handle->size = 0;
    }
    if (!link_keepers(census)) {
        return false;
    }
    for (size_t i = 0; i < census->count; i++) {
        cuh_LiveHandle *handle = &census->handles[i];
        handle->size = sizeof *handle;
        handle->is_root = references_to(box_of(records[i])) > handle->keeper_count ||
                          records[i]->outcome != CUH_ENDED;
        census->leak_count += handle->is_root && !is_ready_to_run(records[i]->outcome);
        qsort((void *)handle->keepers, handle->keeper_count, sizeof(cuh_LiveHandle *), by_address);
    }
    return true;
}

static void put_roots_first(cuh_Census *census)
{
    size_t placed = 0;
    for (int wants_roots = 1; wants_roots >= 0; wants_roots--) {
        for (size_t i = 0; i < census->count; i++) {
            if (census->handles[i].is_root == wants_roots) {
                census->order[placed++] = &census->handles[i];
            }
        }
    }
}

CUresult cuh_census_take(cuh_Census *census)
{
    *census = (cuh_Census){0};
    if (!CUH_LOAD(&cuh_tracking_is_on, CUH_RELAXED)) {
        return CUDA_ERROR_NOT_PERMITTED;
    }
    cuh_HostPause pause = cuh_lock(&cuh_records.mutex);
    size_t room = cuh_records.table.size + 1;
    cuh_Record **records = calloc(room, sizeof(cuh_Record *));
    census->handles = calloc(room, sizeof(cuh_LiveHandle));
    census->order = calloc(room, sizeof(cuh_LiveHandle *));
    bool is_taken = records != NULL && census->handles != NULL && census->order != NULL &&
                    !cuh_records.is_incomplete && take_locked(census, records);
    cuh_unlock(&cuh_records.mutex, pause);
    free(records);
    if (!is_taken) {
        cuh_census_free(census);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    put_roots_first(census);
    /* Handles that keep each other have no root, and have leaked all the same. */
    census->leak_count += census->count > 0 && !census->order[0]->is_root;
    return CUDA_SUCCESS;
}

void cuh_census_free(cuh_Census *census)
{
    free(census->order);
    free(census->handles);
    free(census->keepers);
    *census = (cuh_Census){0};
}

CUresult cuh_visit_live_handles(void (*visit)(const cuh_LiveHandle *handle, void *data), void *data)
{
    if (visit == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_Census census;
    CUresult status = cuh_census_take(&census);
    for (size_t i = 0; i < census.count; i++) {
        visit(census.order[i], data);
    }
    cuh_census_free(&census);
    return status;
}

CUH_END_HIDDEN
