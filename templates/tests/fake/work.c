/*
 * Work on streams. The fake runs no device code, but it remembers what each stream's work uses
 * until somebody waits for that stream. Taking such memory away is a device fault, as on a GPU.
 */
#include "functions.h"

#include <stdlib.h>

typedef struct Work {
    uintptr_t stream; /* zero for every default stream */
    uintptr_t uses;
    uintptr_t pool; /* that the memory came from, even once it is freed in stream order */
    CUhostFn function;
    void *data;
    struct Work *next;
} Work;

static Work *running;

static uintptr_t key_of(CUstream stream)
{
    return (uintptr_t)stream > (uintptr_t)CU_STREAM_PER_THREAD ? (uintptr_t)stream : 0;
}

static void append(Work work)
{
    Work **link = &running;
    for (; *link != NULL; link = &(*link)->next) {
        if ((*link)->stream == work.stream && (*link)->uses == work.uses &&
            (*link)->pool == work.pool && work.function == NULL) {
            return;
        }
    }
    *link = malloc(sizeof work);
    **link = work;
}

void fake_add_work(CUstream stream, uintptr_t uses)
{
    const FakeObject *memory = fake_memory_at(uses);
    if (!fake_call_failed()) {
        append((Work){
            .stream = key_of(stream), .uses = uses, .pool = memory != NULL ? memory->draws_on : 0});
    }
}

void fake_start_work(CUstream stream, uintptr_t uses)
{
    fake_lock();
    fake_add_work(stream, uses);
    fake_unlock();
}

/* True if there was any. */
static bool finish(uintptr_t stream, bool of_every_stream)
{
    bool was_busy = false;
    for (Work **link = &running; *link != NULL;) {
        Work *work = *link;
        if (!of_every_stream && work->stream != stream) {
            link = &work->next;
            continue;
        }
        if (work->function != NULL) {
            fake_queue_callback(work->function, work->data);
        }
        was_busy = true;
        *link = work->next;
        free(work);
    }
    return was_busy;
}

void fake_finish_all_work(void)
{
    finish(0, true);
}

void fake_take_from_work(uintptr_t start, size_t size, bool is_pulled)
{
    for (Work *work = running; work != NULL; work = work->next) {
        if (work->uses == start || (work->uses > start && work->uses < start + size)) {
            work->uses = 0;
            if (is_pulled) {
                fake_fault_device();
            }
        }
    }
}

bool fake_work_draws_on(uintptr_t pool)
{
    const Work *work = running;
    while (work != NULL && work->pool != pool) {
        work = work->next;
    }
    return work != NULL;
}

/* A default stream is the current context's. */
static CUresult check_stream(CUstream stream)
{
    return key_of(stream) != 0 || fake_current_context() != NULL ? CUDA_SUCCESS
                                                                 : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult builtin_cuCtxSynchronize(void)
{
    fake_finish_all_work();
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamSynchronize(CUstream stream)
{
    CUresult status = fake_spoil_capture_of(stream) ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                                    : check_stream(stream);
    if (status == CUDA_SUCCESS) {
        finish(key_of(stream), false);
    }
    return status;
}

/* The work is done by the next query, so that a loop of them ends. */
CUresult builtin_cuStreamQuery(CUstream stream)
{
    return finish(key_of(stream), false) ? CUDA_ERROR_NOT_READY : check_stream(stream);
}

CUresult builtin_cuEventRecord(CUevent event, CUstream stream)
{
    FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    if (object != NULL) {
        object->key = key_of(stream) + 1;
    }
    return object != NULL ? check_stream(stream) : CUDA_ERROR_INVALID_HANDLE;
}

/* Finishes the work of the stream that the event was last recorded on, and tells if there was any.
 */
static bool finish_recorded(CUevent event)
{
    const FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    return object != NULL && object->key != 0 && finish(object->key - 1, false);
}

CUresult builtin_cuEventSynchronize(CUevent event)
{
    finish_recorded(event);
    return CUDA_SUCCESS;
}

CUresult builtin_cuEventQuery(CUevent event)
{
    return finish_recorded(event) ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

/* The earlier work is finished here and now, which is one of the orders that a GPU can choose. */
CUresult builtin_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
    (void)flags;
    finish_recorded(event);
    return check_stream(stream);
}

CUresult builtin_cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                                unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                                unsigned int block_z, unsigned int shared_bytes, CUstream stream,
                                void **arguments, void **extra)
{
    (void)shared_bytes, (void)arguments, (void)extra;
    if (function == NULL || !(grid_x && grid_y && grid_z && block_x && block_y && block_z)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    fake_refuse(check_stream(stream));
    fake_add_work(stream, (uintptr_t)function);
    return CUDA_SUCCESS;
}

CUresult builtin_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    const Work *earlier = running;
    while (earlier != NULL && earlier->stream != key_of(stream)) {
        earlier = earlier->next;
    }
    CUresult status = check_stream(stream);
    if (status == CUDA_SUCCESS && earlier != NULL) {
        append((Work){.stream = key_of(stream), .function = function, .data = data});
    } else if (status == CUDA_SUCCESS) {
        fake_queue_callback(function, data);
    }
    return status;
}
