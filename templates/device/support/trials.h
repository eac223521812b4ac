/* The trials that each factory goes through on a real driver. */
#ifndef TRIALS_H
#define TRIALS_H

#include "samples.h"
#include "uses.h"

#include <cuhandle_box.h>

#define MAX_SCENE_HANDLES 32

/* The handles that one call took, and last of all the one that it gave. Each is a reference. */
typedef struct Scene {
    cuh_Box *boxes[MAX_SCENE_HANDLES];
    size_t count;
    uintptr_t raw; /* of the last */
    const Use *use;
    CUcontext context; /* the primary one */
    cuh_Box *context_box;
    CUstream stream; /* the last that was made, which a release may be ordered on */
} Scene;

/* Takes over a reference. */
void scene_add(Scene *scene, cuh_Box *box, uintptr_t raw, const Use *use);

/* For what nothing that the layer owns would keep alive: the test retains the context itself. */
void scene_borrow_context(Scene *scene);

typedef struct Factory {
    void (*make)(Scene *scene);
    const char *obstacle; /* why it cannot be tried, where `make` is null */
    bool leaks_by_design;
} Factory;

/* Generated: makes the primary context current, through the layer if that can own one. */
void scene_open(Scene *scene);

void trial_plain(void **state);
void trial_other_threads(void **state);
void trial_parents_first(void **state);
void trial_during_capture(void **state);
void trial_behind_work(void **state);
void trial_many_times(void **state);

#define TRIAL(factory, trial)                                                                      \
    {                                                                                              \
        .name = #factory ": " #trial, .test_func = trial_##trial,                                  \
        .initial_state = &factory##_factory                                                        \
    }

#endif
