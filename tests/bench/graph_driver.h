/* A program's own changes to graphs, on the real driver or on the fake. Failures exit. */
#ifndef GRAPH_DRIVER_H
#define GRAPH_DRIVER_H

#include <cuda.h>

void driver_start(void);

CUgraph driver_new_graph(void);
CUgraph driver_clone_graph(CUgraph graph);
void driver_destroy_graph(CUgraph graph);

CUgraphNode driver_add_node(CUgraph graph);
CUgraphNode driver_embed(CUgraph graph, CUgraph source, CUgraph *child);
CUgraphNode driver_find_copy(CUgraphNode original, CUgraph clone);
void driver_destroy_node(CUgraphNode node);

CUuserObject driver_add_user_object(CUgraph graph, CUhostFn destructor);
void driver_release_user_object(CUgraph graph, CUuserObject object);

#endif
