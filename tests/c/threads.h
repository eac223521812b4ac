/* Threads under a host whose lock is a plain mutex, and a gate that holds one inside the driver. */
#ifndef THREADS_H
#define THREADS_H

#include "support.h"

#include <pthread.h>

/* cmocka's assertions work on one thread only. */
#define REQUIRE(claim) require((claim), #claim, __FILE__, __LINE__)
void require(bool holds, const char *claim, const char *file, int line);

void host_lock(void);
void host_unlock(void);

/* Counted under the host's lock. A drop also runs `on_drop`, if there is one. */
typedef struct HostObject {
    int holds;
    void (*on_drop)(struct HostObject *object);
    cuh_OpaqueHandle handle;
} HostObject;

extern size_t report_count;
extern void (*on_report)(void);

typedef struct Worker {
    pthread_t thread;
    void (*function)(void *);
    void *argument;
    bool is_done;
} Worker;

void worker_start(Worker *worker, void (*function)(void *), void *argument);
void worker_join(Worker *worker);

/* Gives the worker time to get as far as it can, and tells whether it is still not done. */
bool worker_is_stuck(Worker *worker);

/* Starts a worker, and returns once it stands before, or after, its first call of `function`. */
void worker_start_until(Worker *worker, void (*function)(void *), void *argument,
                        const char *driver_function, bool after);
void open_gate(void);

#endif
