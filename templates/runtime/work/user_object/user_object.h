/* The layer's user objects, and a placement for each graph that is known to have one. */
#ifndef CUH_USER_OBJECT_H
#define CUH_USER_OBJECT_H

#include "owners.h"

CUH_BEGIN_HIDDEN

/* Puts `owners` on `graph` in a new user object. Whatever happens, it takes the caller's reference.
 */
CUresult cuh_graph_add_user_object(CUgraph graph, cuh_Owners *owners);

/* Call it before the graph gives up that object, or with a null `owners` before it ends. */
void cuh_placements_remove(CUgraph graph, cuh_Owners *owners);

/* Follows the driver's copy of a graph. Without memory an exec of the copy gets the objects. */
void cuh_placements_copy(CUgraph copy, CUgraph source);

/* `visit` runs under a lock. */
void cuh_placements_visit(CUgraph graph,
                          void (*visit)(CUgraph graph, CUuserObject object, void *data),
                          void *data);

CUH_END_HIDDEN

#endif
