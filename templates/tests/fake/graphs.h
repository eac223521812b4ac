/* The changes to graphs that a program makes through the driver, and not through the layer. */
#ifndef FAKE_GRAPHS_H
#define FAKE_GRAPHS_H

#include "fake.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Make a graph with fake_new("CUgraph"), and destroy a node with fake_delete. */
CUgraphNode fake_graph_add_node(CUgraph graph);
CUgraph fake_graph_clone(CUgraph graph);

/* Gives `node` a copy of `source`, in place of the graph that it had. */
CUgraph fake_graph_embed(CUgraphNode node, CUgraph source);

/* Gives `node` the graph itself, as CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE does. */
void fake_graph_move(CUgraphNode node, CUgraph graph);

CUgraphNode fake_graph_find_copy(CUgraphNode original, CUgraph copy);

/* A running launch, which holds the exec's user objects until fake_delete. */
uintptr_t fake_graph_launch(CUgraphExec exec);

/* Driver 580 can crash on launching an exec that has any. */
size_t fake_graph_user_objects(CUgraphExec exec);

/* Has the next instantiation succeed with this `result_out`, with or without an exec. */
void fake_graph_spoil_instantiation(CUgraphInstantiateResult result, bool gives_exec);

/* Has the next two lookups in a clone give the same node. */
void fake_graph_confuse_clone(void);

#ifdef __cplusplus
}
#endif

#endif
/* Template revision 0.4.0 */
