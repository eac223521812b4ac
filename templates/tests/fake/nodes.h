/* Operations, and the graphs that hold them as nodes. All need the lock. */
#ifndef FAKE_NODES_H
#define FAKE_NODES_H

#include "queues.h"

/* cuda.h has this from 12.3 on. */
#define FAKE_CONDITIONAL_NODE ((CUgraphNodeType)13)

/* What a call asks a stream to do, in the words of a graph's node. */
typedef struct FakeOperation {
    CUgraphNodeType type;
    const FakeSite *site; /* null for the call in progress */
    size_t references;    /* of the nodes that share it */
    bool waits;           /* it comes from the form of its call that takes no stream */
    void *owned;          /* what its parameters point to */
    union {
        CUDA_MEMCPY3D copy;
        CUDA_MEMSET_NODE_PARAMS set;
        CUDA_HOST_NODE_PARAMS host;
        CUDA_BATCH_MEM_OP_NODE_PARAMS values;
        CUevent event;
        CUdeviceptr freed;
        struct {
            CUDA_KERNEL_NODE_PARAMS launch;
            const uintptr_t *words; /* of its arguments, those that could be pointers */
            size_t word_count;
        } kernel;
        struct {
            CUDA_MEM_ALLOC_NODE_PARAMS request;
            FakePages *pages;
        } allocation;
        size_t chosen_body; /* of a conditional node; it may be past the last */
    };
} FakeOperation;

/* A holder's references to user objects, as a list. */
typedef struct FakeHold *FakeHolds;

typedef struct FakeNode {
    FakeObject *self;
    FakeObject *graph;
    FakeOperation *operation;
    FakeNodes dependencies;
    FakeNodes dependents;
    CUgraph *children;
    size_t child_count;
    FakeObject *original; /* in the graph that this one's is a copy of */
    bool is_disabled;
    LINKS(FakeNode) of_graph;

    /* For whoever is walking the graph. */
    size_t unvisited;
    FakeMark *mark;
    struct FakeNode *copy;
} FakeNode;

typedef struct FakeGraph {
    FakeHolds holds;
    FakeNode *nodes; /* the newest first */
    size_t node_count;
    void *copies; /* a search tree of the nodes that have an original */
    bool is_going;
} FakeGraph;

/* operations.c. Each takes over what the operation owns. */

/* Queues an operation, or captures it. */
CUresult fake_issue(CUstream stream, FakeOperation *operation);
FakeOperation *fake_keep_operation(const FakeOperation *operation);
void fake_operation_release(FakeOperation *operation);

/* Queues its work. `launch` is null unless it is a node. */
void fake_queue_operation(FakeQueue *queue, const FakeOperation *operation, const FakeSite *launch);

/* The same for one type, in the file that knows it. */
void fake_queue_copy(FakeQueue *queue, const FakeOperation *operation, FakeAct act);
void fake_queue_set(FakeQueue *queue, const FakeOperation *operation, FakeAct act);
void fake_queue_values(FakeQueue *queue, const FakeOperation *operation, FakeAct act);
void fake_queue_kernel(FakeQueue *queue, const FakeOperation *operation, FakeAct act);
void fake_queue_allocation(FakeQueue *queue, const FakeOperation *operation, FakeAct act);
void fake_queue_free(FakeQueue *queue, CUdeviceptr address, FakeAct act);

/* Each fills in an operation from a node's parameters, unless it refuses them. */
CUresult fake_describe_copy(FakeOperation *operation, const CUDA_MEMCPY3D *copy);
CUresult fake_describe_set(FakeOperation *operation, const CUDA_MEMSET_NODE_PARAMS *set);
CUresult fake_describe_values(FakeOperation *operation, const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch);
CUresult fake_describe_kernel(FakeOperation *operation, const CUDA_KERNEL_NODE_PARAMS *launch);
CUresult fake_describe_allocation(FakeOperation *operation, CUDA_MEM_ALLOC_NODE_PARAMS *request);

/* pool_memory.c. Whether an allocation node has this address. */
bool fake_is_a_graphs(CUdeviceptr address);

/* bytes.c. Adds the memory under these bytes to the work's uses. False after a violation. */
bool fake_use_bytes(FakeWork *work, uintptr_t address, size_t size, bool is_target);

/* arrays.c. The rows of an array from a place in it, or false if the extent does not fit. */
bool fake_rows_of_array(FakeRows *rows, CUarray array, const size_t place[3],
                        const FakeWork *extent);
size_t fake_element_size(CUarray array);

/* graphs.c */

FakeGraph *fake_graph_of(FakeObject *graph);
FakeNode *fake_node_of(CUgraphNode node);
FakeNode *fake_add_node(FakeObject *graph, FakeOperation *operation, FakeNodes dependencies);
void fake_add_child(FakeNode *node, FakeObject *graph);
void fake_drop_children(FakeNode *node);
FakeObject *fake_copy_graph(FakeObject *source);
FakeNode *fake_find_copy(CUgraphNode original, FakeObject *graph);

bool fake_has_memory_nodes(FakeObject *graph);
void fake_add_edge(CUgraphNode from, CUgraphNode to);

/* Has a copy's nodes, oldest first, count as copies of these instead. */
void fake_rename_originals(FakeObject *graph, FakeNodes originals);

/* Oldest first, and each after those that it depends on, which leaves out cycles. Free the items.
 */
FakeNodes fake_nodes_of(FakeObject *graph);
FakeNodes fake_nodes_in_order(FakeObject *graph);

void fake_nodes_add(FakeNodes *nodes, CUgraphNode node);
void fake_nodes_remove(FakeNodes *nodes, CUgraphNode node);
bool fake_nodes_have(FakeNodes nodes, CUgraphNode node);

/* Whether all are nodes of the graph, with a violation for any that is no node at all. */
bool fake_are_nodes_of(const FakeObject *graph, FakeNodes nodes);

/* captures.c */
void fake_capture_operation(FakeQueue *queue, FakeOperation *operation);

/* execs.c. The exec's own copy of a node of its source, or null. */
FakeNode *fake_node_in_exec(CUgraphExec exec, CUgraphNode node);
void fake_end_launch(FakeObject *launch, const FakeClock *clock);

/* launches.c */
void fake_queue_graph(FakeQueue *queue, FakeObject *graph, const FakeSite *launch);

/* user_objects.c */
void fake_holds_copy(FakeHolds *holds, const FakeHolds *source);
size_t fake_holds_count(const FakeHolds *holds);

/* The objects' destructors may tell the program of all that `clock` follows. It may be null. */
void fake_holds_clear(FakeHolds *holds, const FakeClock *clock);

#endif
