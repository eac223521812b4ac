#ifndef CUH_USER_OBJECT_H
#define CUH_USER_OBJECT_H

#include "deferred.h"

CUH_BEGIN_HIDDEN

/* Puts `payload` on `graph` in a new user object. Whatever happens, `payload->run` frees it. */
CUresult cuh_graph_add_user_object(CUuserObject *out, CUgraph graph, cuh_Deferred *payload);

extern size_t cuh_user_object_count; /* of those that are alive; atomic */

/* A new stream behind the work on `stream`, for the caller to destroy, or null. It runs no hook. */
CUstream cuh_side_stream_for(CUstream stream, CUresult *restore_status);

CUH_END_HIDDEN

#endif
