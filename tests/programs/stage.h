/* What the steps of a program share, and the rules that are watched while they run. */
#ifndef STAGE_H
#define STAGE_H

#include "device/samples.h"
#include "program.h"

#include <pthread.h>
#include <stdatomic.h>

/* Memory whose first word holds `value` once `ready` is reached. It is never written again. */
typedef struct Parcel {
    cuh_DevicePtrHandle memory;
    cuh_EventHandle ready;
    unsigned value;
    unsigned life; /* after a reset it is only released */
} Parcel;

/* What the layer may do within the call that this thread is making. */
enum {
    MAY_WAIT = 1,
    MAY_RUN_USER_CODE = 2
};
extern _Thread_local unsigned allowed;

#define WITHIN(limits, call)                                                                       \
    (allowed = (limits), MUST(call), allowed = MAY_WAIT | MAY_RUN_USER_CODE)

extern struct Stage {
    const Program *program;
    unsigned life;
    pthread_mutex_t mutex; /* of the mailboxes */
    Parcel mailboxes[SLOTS];
    pthread_rwlock_t captures; /* a wait for the whole context would spoil one */
    atomic_uint *clock;        /* in page-locked memory; it runs while any thread does */
} stage;

/* A page-locked word that must hold `value` once all work has finished. */
CUdeviceptr stage_expect(unsigned value);

cuh_OpaqueHandle stage_new_witness(void);
void CUDA_CB stage_do_nothing(void *unused);

/* Takes a reference of its own. */
void stage_release_after_the_act(cuh_GraphExecHandle exec);

void script_run(const Script *script);

#endif
