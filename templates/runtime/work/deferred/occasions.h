/* The occasions for collecting, each with what it may do. */
#ifndef CUH_OCCASIONS_H
#define CUH_OCCASIONS_H

#include "collect.h"

CUH_BEGIN_HIDDEN

/* `waiting_call` names the release of what is about to be made if that waits, and else is null. */
void cuh_collect_before_allocating(const char *waiting_call);
void cuh_collect_after_waiting(void);
void cuh_collect_after_keeping(void);
void cuh_collect_in_graph_call(void);
void cuh_collect_before_lending(void);

/* Waits for a context's work that alone keeps released memory, and runs no release that waits. */
void cuh_collect_released_memory(CUcontext context);

/* One factory's attempts. Start it with cuh_room_start. */
typedef struct cuh_Room {
    size_t ended;
    int stage;
} cuh_Room;

static inline cuh_Room cuh_room_start(void)
{
    return (cuh_Room){CUH_LOAD(&cuh_collections, CUH_ACQUIRE), 0};
}

/* Does the next thing that could cure a factory's failure, and tells whether to try again. */
bool cuh_collect_for_room(cuh_Room *room, CUresult status, const CUresult *restore_status);

/* The `abandon` and the `obstacle` of a context's kind. */
void cuh_collect_for_context(cuh_Box *context);
cuh_Outcome cuh_collect_before_context_ends(cuh_Box *context);

CUH_END_HIDDEN

#endif
