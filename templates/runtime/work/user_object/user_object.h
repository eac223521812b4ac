/* The layer's user objects, and a placement for each graph that is known to have one. */
#ifndef CUH_USER_OBJECT_H
#define CUH_USER_OBJECT_H

#include "owners.h"

CUH_BEGIN_HIDDEN

/* Puts `owners` on `graph` in a new user object. Whatever happens, it takes the reference. */
CUresult cuh_graph_add_user_object(CUgraph graph, cuh_Owners *owners);

/* Call it before the graph gives up that object, or with a null `owners` before it ends. */
void cuh_placements_remove(CUgraph graph, cuh_Owners *owners);

/* Follows the driver's copy of a graph. Without memory an exec of the copy gets the objects. */
void cuh_placements_copy(CUgraph copy, CUgraph source);

typedef struct cuh_TakenObject {
    CUgraph graph;
    CUuserObject object;
} cuh_TakenObject;

/* Appends a graph's objects to `count` others while there is room. Gives the count of all. */
size_t cuh_placements_list(CUgraph graph, cuh_TakenObject *objects, size_t count, size_t room);

CUH_END_HIDDEN

#endif
