/*
 * A random program is acts of a few threads each, with perhaps a reset between two. A step that
 * does not apply does nothing, so a program stays right whichever of its steps are taken out.
 */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define MOST_ACTS 3
#define MOST_THREADS 3
#define MOST_STEPS 400
#define SLOTS 4

#define STEP_KINDS(X)                                                                              \
    X(allocate)                                                                                    \
    X(release)                                                                                     \
    X(send)                                                                                        \
    X(receive)                                                                                     \
    X(use_on_side)                                                                                 \
    X(stall)                                                                                       \
    X(capture)                                                                                     \
    X(launch)                                                                                      \
    X(release_exec) X(acquire_event) X(keep_witness) X(host_function) X(retry) X(synchronize)

typedef enum StepKind {
#define AS_CONSTANT(name) STEP_##name,
    STEP_KINDS(AS_CONSTANT) STEP_KIND_COUNT
} StepKind;

typedef struct Step {
    StepKind kind;
    unsigned slot;
    unsigned variant;
} Step;

typedef enum StreamKind {
    OWN_STREAM,
    BLOCKING_STREAM,
    BORROWED_STREAM,
    PER_THREAD_STREAM,
    LEGACY_STREAM,
    STREAM_KIND_COUNT
} StreamKind;

typedef struct Script {
    StreamKind stream;
    size_t count;
    Step steps[MOST_STEPS];
} Script;

typedef struct Act {
    Script scripts[MOST_THREADS];
    bool ends_in_reset;
    bool warns_of_reset;
} Act;

typedef struct Program {
    bool has_cleanup_thread;
    bool tracks;
    Act acts[MOST_ACTS];
} Program;

/* Runs it in this process, which fails if the layer breaks its promise. */
void program_run(const Program *program);

#endif
