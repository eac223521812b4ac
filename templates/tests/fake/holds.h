/* What graphs, execs and launches share: they hold user objects, and have work to do. */
#ifndef FAKE_HOLDS_H
#define FAKE_HOLDS_H

#include "queues.h"

/* A holder's references to user objects, as a list. */
typedef struct FakeHold *FakeHolds;

void fake_holds_copy(FakeHolds *holds, const FakeHolds *source);
void fake_holds_clear(FakeHolds *holds);

FakeHolds *fake_graph_holds(FakeObject *graph);

/* Adds what a graph and its children hold, and appends all that they do at `end`. Gives the new
 * end. */
FakeWork **fake_graph_flatten(FakeObject *graph, FakeHolds *holds, FakeWork **end);

#endif
