/* Writing a value in stream order, and waiting for one. */
#include "nodes.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define NANOSECONDS_BETWEEN_LOOKS 200000

/* What the writes of a value to one address have followed. */
typedef struct FakeSignal {
    uintptr_t address;
    FakeClock clock;
    struct FakeSignal *next;
} FakeSignal;

static bool is_watched;
static bool is_any_unmet; /* since the watcher last looked */

static FakeSignal *signal_at(const FakeRegion *region, uintptr_t address)
{
    FakeSignal *signal = region->signals;
    while (signal != NULL && signal->address != address) {
        signal = signal->next;
    }
    return signal;
}

void fake_forget_signals(FakeRegion *region)
{
    while (region->signals != NULL) {
        FakeSignal *signal = region->signals;
        region->signals = signal->next;
        fake_clock_clear(&signal->clock);
        free(signal);
    }
}

void fake_write_value(const FakeWork *work, const FakeClock *clock)
{
    FakeRegion *region = work->uses[0].region;
    if (signal_at(region, work->to.address) == NULL) {
        FakeSignal signal = {work->to.address, .next = region->signals};
        region->signals = fake_copy(&signal, sizeof signal);
    }
    fake_clock_join(&signal_at(region, work->to.address)->clock, clock);
    /* The program can read this one itself. */
    if (region->side != FAKE_DEVICE_MEMORY) {
        fake_clock_join(&fake_host_clock, clock);
    }
    if (work->value_size == sizeof(uint32_t)) {
        CUH_STORE((uint32_t *)work->to.address, (uint32_t)work->value, CUH_RELEASE);
    } else {
        CUH_STORE((uint64_t *)work->to.address, work->value, CUH_RELEASE);
    }
}

static bool is_met(const FakeWork *work)
{
    /* With a narrow value in the upper half, one comparison serves both widths. */
    unsigned shift = work->value_size == sizeof(uint32_t) ? 32 : 0;
    uint64_t found = shift != 0 ? CUH_LOAD((uint32_t *)work->to.address, CUH_ACQUIRE)
                                : CUH_LOAD((uint64_t *)work->to.address, CUH_ACQUIRE);
    switch (work->condition & ~(unsigned)CU_STREAM_WAIT_VALUE_FLUSH) {
    case CU_STREAM_WAIT_VALUE_EQ:
        return found == work->value;
    case CU_STREAM_WAIT_VALUE_AND:
        return (found & work->value) != 0;
    case CU_STREAM_WAIT_VALUE_NOR:
        return ~(found | work->value) << shift != 0;
    default:
        return (int64_t)((found - work->value) << shift) >= 0;
    }
}

/* The program can write the value itself, which no call tells of. */
static void *watch_values(void *unused)
{
    fake_lock();
    while (is_any_unmet) {
        fake_unlock();
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_BETWEEN_LOOKS}, NULL);
        fake_lock();
        is_any_unmet = false;
        fake_run_what_is_ready();
    }
    is_watched = false;
    fake_unlock();
    return unused;
}

static void keep_watching(void)
{
    pthread_t thread;
    is_any_unmet = true;
    if (!is_watched && pthread_create(&thread, NULL, watch_values, NULL) == 0) {
        pthread_detach(thread);
        is_watched = true;
    }
}

bool fake_are_values_awaited(void)
{
    return is_any_unmet;
}

void fake_forget_value_watcher(void)
{
    is_watched = false;
}

/* A kernel that was given the memory might have written the value, had it run. */
bool fake_has_value_come(const FakeWork *work, FakeClock *clock)
{
    if (work->use_count == 0) {
        return is_met(work); /* the word is the fake's own */
    }
    const FakeRegion *region = work->uses[0].region;
    bool is_over = region->freed.site != NULL || fake_device_fault() != CUDA_SUCCESS;
    if (!is_over && !region->is_given_to_a_kernel && !is_met(work)) {
        keep_watching();
        return false;
    }
    const FakeSignal *signal = signal_at(region, work->to.address);
    bool has_unknown_writer = region->is_given_to_a_kernel ||
                              (signal == NULL && fake_was_written(region, work->to.address));
    fake_clock_join(clock, has_unknown_writer ? &fake_world_clock : &fake_host_clock);
    if (signal != NULL) {
        fake_clock_join(clock, &signal->clock);
    }
    return true;
}

static bool is_wait(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

/* Zero for a flush or a barrier. */
static size_t size_of_value(CUstreamBatchMemOpType type)
{
    bool is_wide =
        type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64;
    return is_wide                                                    ? sizeof(uint64_t)
           : is_wait(type) || type == CU_STREAM_MEM_OP_WRITE_VALUE_32 ? sizeof(uint32_t)
                                                                      : 0;
}

void fake_queue_values(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    for (size_t i = 0; i < operation->values.count; i++) {
        /* A write's parameters are laid out as a wait's. */
        const struct CUstreamMemOpWaitValueParams_st *step =
            &operation->values.paramArray[i].waitValue;
        size_t size = size_of_value(step->operation);
        FakeWork work = {is_wait(step->operation) ? FAKE_WAIT_FOR_VALUE : FAKE_WRITE_VALUE,
                         act,
                         .to.address = step->address,
                         .value = size == sizeof(uint32_t) ? step->value : step->value64,
                         .value_size = size,
                         .condition = step->flags};
        if (size > 0 && fake_use_bytes(&work, step->address, size, true)) {
            fake_submit(queue, work);
        }
    }
}

CUresult fake_describe_values(FakeOperation *operation, const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch)
{
    if (batch == NULL || batch->paramArray == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; i < batch->count; i++) {
        size_t size = size_of_value(batch->paramArray[i].operation);
        if (size > 0 && batch->paramArray[i].waitValue.address % size != 0) {
            return CUDA_ERROR_INVALID_VALUE;
        }
    }
    *operation = (FakeOperation){CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .values = *batch};
    operation->owned = fake_copy(batch->paramArray, batch->count * sizeof *batch->paramArray);
    operation->values.paramArray = operation->owned;
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamBatchMemOp(CUstream stream, unsigned int count,
                                    CUstreamBatchMemOpParams *steps, unsigned int flags)
{
    FakeOperation operation;
    CUresult status = fake_describe_values(
        &operation, &(CUDA_BATCH_MEM_OP_NODE_PARAMS){NULL, count, steps, flags});
    return status == CUDA_SUCCESS ? fake_issue(stream, &operation) : status;
}

static CUresult issue_one(CUstreamBatchMemOpType type, CUstream stream, CUdeviceptr address,
                          uint64_t value, unsigned int flags)
{
    CUstreamBatchMemOpParams step = {
        .waitValue = {type, address, .value64 = value, .flags = flags}};
    return builtin_cuStreamBatchMemOp(stream, 1, &step, 0);
}

CUresult builtin_cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                     unsigned int flags)
{
    return issue_one(CU_STREAM_MEM_OP_WAIT_VALUE_32, stream, address, value, flags);
}

CUresult builtin_cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                     unsigned int flags)
{
    return issue_one(CU_STREAM_MEM_OP_WAIT_VALUE_64, stream, address, value, flags);
}

CUresult builtin_cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                      unsigned int flags)
{
    return issue_one(CU_STREAM_MEM_OP_WRITE_VALUE_32, stream, address, value, flags);
}

CUresult builtin_cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                                      unsigned int flags)
{
    return issue_one(CU_STREAM_MEM_OP_WRITE_VALUE_64, stream, address, value, flags);
}
