/* Copies and memsets, which take effect when their stream reaches them. */
#include "nodes.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t span_of(FakeRows rows, const FakeWork *work)
{
    return rows.slice_pitch * (work->depth - 1) + rows.pitch * (work->height - 1) + work->width;
}

static uintptr_t row_at(FakeRows rows, const FakeWork *work, size_t index)
{
    return rows.address + index / work->height * rows.slice_pitch +
           index % work->height * rows.pitch;
}

static void check_row(const FakeWork *work, size_t index, FakeAccess access, const FakeClock *clock)
{
    for (size_t i = 0; i < work->use_count; i++) {
        FakeRegion *region = work->uses[i].region;
        uintptr_t start = row_at(work->uses[i].is_target ? work->to : work->from, work, index);
        uintptr_t end = start + work->width;
        start = start > region->start ? start : region->start;
        end = end < region->start + region->size ? end : region->start + region->size;
        if (start < end && region->freed.site == NULL) {
            fake_check_bytes(region, start, end - start, work->uses[i].is_target, access, clock);
        }
    }
}

static void set_row(char *row, const FakeWork *work)
{
    memcpy(row, &work->value, work->value_size);
    for (size_t done = work->value_size; done < work->width; done *= 2) {
        memcpy(row + done, row, done < work->width - done ? done : work->width - done);
    }
}

void fake_move_bytes(const FakeWork *work, FakeAccess access, const FakeClock *clock)
{
    for (size_t index = 0; index < work->height * work->depth; index++) {
        check_row(work, index, access, clock);
        char *to = (char *)row_at(work->to, work, index);
        if (work->kind == FAKE_COPY) {
            memmove(to, (const char *)row_at(work->from, work, index), work->width);
        } else {
            set_row(to, work);
        }
    }
}

/* What a stream or a graph frees is checked when the work runs, against what has run by then. */
static bool may_be_used(const FakeRegion *region, const FakeWork *work)
{
    return region != NULL && region->side != FAKE_NO_MEMORY &&
           (region->object != NULL || region->pages->freed_on != NULL || work->act.launch != NULL);
}

/* Mappings that touch each other serve as one. */
bool fake_use_bytes(FakeWork *work, uintptr_t address, size_t size, bool is_target)
{
    for (uintptr_t at = address; at < address + size || address + size < address;) {
        FakeRegion *region = fake_region_at(at);
        if (!may_be_used(region, work) || at >= region->start + region->size ||
            (at != address && !region->pages->is_attachment)) {
            fake_misuse_of_memory(address, "%zu bytes at 0x%" PRIxPTR " are not live device memory",
                                  size, address);
            return false;
        }
        fake_work_add_use(work, region, is_target);
        at = region->start + region->size;
    }
    return true;
}

static void abandon_work(FakeWork *work)
{
    for (size_t i = 0; i < work->use_count; i++) {
        fake_region_release(work->uses[i].region);
    }
    free(work->uses);
}

/* One side of a copy, as its parameters have it. */
typedef struct Side {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    size_t place[3];
    size_t pitch;
    size_t height;
} Side;

/* Gives FAKE_NO_MEMORY for ordinary host memory, which the fake knows nothing of. */
static FakeSide use_side(FakeWork *work, Side side, bool is_target)
{
    FakeRows *rows = is_target ? &work->to : &work->from;
    if (side.type != CU_MEMORYTYPE_ARRAY) {
        *rows = (FakeRows){side.type == CU_MEMORYTYPE_HOST ? (uintptr_t)side.host : side.device,
                           side.pitch, side.pitch * side.height};
        rows->address +=
            side.place[0] + side.place[1] * rows->pitch + side.place[2] * rows->slice_pitch;
    } else if (!fake_rows_of_array(rows, side.array, side.place, work)) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
        return FAKE_NO_MEMORY;
    }
    size_t span = span_of(*rows, work);
    const FakeRegion *region = fake_region_at(rows->address);
    bool is_partly_registered = region != NULL && region->pages->is_attachment &&
                                region->side == FAKE_HOST_MEMORY &&
                                rows->address + span > region->start + region->size;
    if (side.type != CU_MEMORYTYPE_DEVICE && (region == NULL || is_partly_registered)) {
        fake_refuse(rows->address != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
        return FAKE_NO_MEMORY;
    }
    return fake_use_bytes(work, rows->address, span, is_target) && region != NULL ? region->side
                                                                                  : FAKE_NO_MEMORY;
}

/* Rows without gaps are one row, which is quicker to check. */
static void join_rows(FakeWork *work)
{
    bool is_copy = work->kind == FAKE_COPY;
    size_t size = work->width * work->height * work->depth;
    if (span_of(work->to, work) == size && (!is_copy || span_of(work->from, work) == size)) {
        work->width = size;
        work->height = work->depth = 1;
    }
}

static void submit_bytes(FakeQueue *queue, FakeWork work, bool waits)
{
    join_rows(&work);
    fake_submit(queue, work);
    if (waits && work.act.launch == NULL) {
        fake_await_queue(queue);
        fake_refuse(fake_device_fault());
    }
}

static bool is_on_the_host(FakeSide side)
{
    return side == FAKE_HOST_MEMORY || side == FAKE_NO_MEMORY;
}

/* The driver reads ordinary host memory at once, and writes it before the call returns. */
void fake_queue_copy(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    const CUDA_MEMCPY3D *copy = &operation->copy;
    FakeWork work = {FAKE_COPY, act, .width = copy->WidthInBytes, .height = copy->Height,
                     .depth = copy->Depth};
    if (work.width == 0 || work.height == 0 || work.depth == 0) {
        return;
    }
    Side source = {copy->srcMemoryType,
                   copy->srcHost,
                   copy->srcDevice,
                   copy->srcArray,
                   {copy->srcXInBytes, copy->srcY, copy->srcZ},
                   copy->srcPitch,
                   copy->srcHeight};
    Side target = {copy->dstMemoryType,
                   copy->dstHost,
                   copy->dstDevice,
                   copy->dstArray,
                   {copy->dstXInBytes, copy->dstY, copy->dstZ},
                   copy->dstPitch,
                   copy->dstHeight};
    FakeSide from = use_side(&work, source, false);
    FakeSide to = fake_call_failed() ? from : use_side(&work, target, true);
    if (fake_call_failed()) {
        abandon_work(&work);
        return;
    }
    bool is_within_device = from == FAKE_DEVICE_MEMORY && to == FAKE_DEVICE_MEMORY;
    bool waits = to == FAKE_NO_MEMORY || (is_on_the_host(from) && is_on_the_host(to)) ||
                 (operation->waits && !is_within_device);
    if (from == FAKE_NO_MEMORY && !waits && act.launch == NULL) {
        work.staged = fake_copy((const void *)work.from.address, span_of(work.from, &work));
        work.from.address = (uintptr_t)work.staged;
    }
    submit_bytes(queue, work, waits);
}

void fake_queue_set(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    const CUDA_MEMSET_NODE_PARAMS *set = &operation->set;
    FakeWork work = {FAKE_SET,
                     act,
                     .width = set->width * set->elementSize,
                     .height = set->height,
                     .depth = 1,
                     .value = set->value,
                     .value_size = set->elementSize};
    if (work.width == 0 || work.height == 0) {
        return;
    }
    Side target = {CU_MEMORYTYPE_DEVICE, .device = set->dst, .pitch = set->pitch};
    FakeSide to = use_side(&work, target, true);
    if (fake_call_failed()) {
        abandon_work(&work);
    } else {
        submit_bytes(queue, work, operation->waits && to != FAKE_DEVICE_MEMORY);
    }
}

CUresult fake_describe_copy(FakeOperation *operation, const CUDA_MEMCPY3D *copy)
{
    if (copy == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *operation = (FakeOperation){CU_GRAPH_NODE_TYPE_MEMCPY, .copy = *copy};
    bool overlaps =
        (copy->srcMemoryType != CU_MEMORYTYPE_ARRAY && copy->srcPitch < copy->WidthInBytes) ||
        (copy->dstMemoryType != CU_MEMORYTYPE_ARRAY && copy->dstPitch < copy->WidthInBytes);
    return overlaps && (copy->Height > 1 || copy->Depth > 1) ? CUDA_ERROR_INVALID_VALUE
                                                             : CUDA_SUCCESS;
}

CUresult fake_describe_set(FakeOperation *operation, const CUDA_MEMSET_NODE_PARAMS *set)
{
    size_t size = set != NULL ? set->elementSize : 0;
    if ((size != 1 && size != 2 && size != 4) || set->dst % size != 0 ||
        (set->height > 1 && set->pitch < set->width * size)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *operation = (FakeOperation){CU_GRAPH_NODE_TYPE_MEMSET, .set = *set};
    return CUDA_SUCCESS;
}
