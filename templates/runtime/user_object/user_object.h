#ifndef CUH_USER_OBJECT_H
#define CUH_USER_OBJECT_H

#include "deferred.h"

CUH_BEGIN_HIDDEN

/* Puts `payload` on `graph` in a new user object. Whatever happens, `payload->run` frees it. */
CUresult cuh_graph_add_user_object(CUuserObject *out, CUgraph graph, cuh_Deferred *payload);

CUH_END_HIDDEN

#endif
