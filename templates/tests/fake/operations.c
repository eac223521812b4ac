/* An operation takes one way, whether a stream runs it now or a graph does at each launch. */
#include "nodes.h"

#include <stdlib.h>

static void empty_operation(FakeOperation *operation)
{
    if (operation->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
        fake_pages_leave_graph(operation->allocation.pages);
    }
    free(operation->owned);
}

FakeOperation *fake_keep_operation(const FakeOperation *operation)
{
    FakeOperation *kept = fake_copy(operation, sizeof *operation);
    kept->site = kept->site != NULL ? kept->site : fake_site();
    kept->references = 1;
    return kept;
}

void fake_operation_release(FakeOperation *operation)
{
    if (--operation->references == 0) {
        empty_operation(operation);
        free(operation);
    }
}

CUresult fake_issue(CUstream stream, FakeOperation *operation)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    if (queue != NULL && queue->capture != NULL) {
        fake_capture_operation(queue, fake_keep_operation(operation));
        return CUDA_SUCCESS;
    }
    if (queue != NULL) {
        fake_queue_operation(queue, operation, NULL);
    }
    empty_operation(operation);
    return CUDA_SUCCESS;
}

static void queue_event_node(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    FakeObject *event = fake_use("CUevent", (uintptr_t)operation->event);
    if (event != NULL && operation->type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
        fake_record_event(queue, event, act.launch);
    } else if (event != NULL) {
        fake_wait_for_event(queue, event, act.launch);
    }
}

void fake_queue_operation(FakeQueue *queue, const FakeOperation *operation, const FakeSite *launch)
{
    FakeAct act = {operation->site != NULL ? operation->site : fake_site(), .launch = launch};
    switch (operation->type) {
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        fake_queue_copy(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_MEMSET:
        fake_queue_set(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_KERNEL:
        fake_queue_kernel(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        fake_queue_values(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        fake_queue_allocation(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        fake_queue_free(queue, operation->freed, act);
        break;
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        queue_event_node(queue, operation, act);
        break;
    case CU_GRAPH_NODE_TYPE_HOST:
        fake_submit(queue,
                    (FakeWork){operation->host.fn != NULL ? FAKE_HOST_FUNCTION : FAKE_NOTHING, act,
                               .function = operation->host.fn, .data = operation->host.userData});
        break;
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
        fake_submit(queue, (FakeWork){FAKE_TELL, .act = act});
        break;
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
        /* Outside a graph, work follows all that the program has been told. */
        fake_submit(queue, (FakeWork){.kind = FAKE_NOTHING});
        break;
    default:
        break;
    }
}
