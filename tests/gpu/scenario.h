/* The tests for a real driver that are written by hand. Each has a process of its own. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include "device/samples.h"

#include <stdatomic.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define REGISTERED(result, name, add)                                                              \
    static result name(void);                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        add(#name, name);                                                                          \
    }                                                                                              \
    static result name(void)

/* Each starts in `primary`, and fails if anything is reported. The first holds on the fake too. */
#define SCENARIO(name) REGISTERED(void, name, scenario_add)
#define GPU_SCENARIO(name) REGISTERED(void, name, scenario_add_for_gpu)
void scenario_add(const char *name, void (*run)(void));
void scenario_add_for_gpu(const char *name, void (*run)(void));

/* One that exists only where CUHANDLE_DRIVER names the fake. */
#define FAKE_SCENARIO(name) REGISTERED(void, name, scenario_add_for_fake)
void scenario_add_for_fake(const char *name, void (*run)(void));

/* A function of fake.h, for such a scenario. */
#define FAKE(name) ((__typeof__(&(name)))(uintptr_t)device_symbol(#name))

/* The main function of a second process, which a scenario starts with this option and its name. */
#define HELPER(name) REGISTERED(int, name, scenario_add_helper)
#define HELPER_OPTION "--as"
void scenario_add_helper(const char *name, int (*run)(void));

extern cuh_ContextHandle primary;

cuh_StreamHandle new_stream(unsigned int flags);
cuh_DevicePtrHandle new_pool_memory(cuh_MemoryPoolHandle pool, cuh_StreamHandle stream);
cuh_MemoryPoolHandle new_pool(void);
cuh_DevicePtrHandle new_staging_buffer(void);
cuh_DevicePtrHandle new_mapping(cuh_StreamHandle stream);

/* An owner that adds one to `count` when it ends. */
cuh_OpaqueHandle new_witness(atomic_int *count);

/* Keeps an owner, and takes over the caller's reference. */
void keep(cuh_StreamHandle stream, cuh_OpaqueHandle owner);

/* All later work on the stream waits until the gate is opened. */
typedef atomic_uint Gate;
Gate *close_gate(CUstream stream);
void open_gate(Gate *gate);

/* For a program that is wrong on purpose. The second gives 1 on a GPU, where nothing counts them.
 */
void expect_findings(void);
int count_findings(void);

void begin_capture(CUstream stream);
CUgraph end_capture(CUstream stream);
size_t count_nodes(CUgraph graph, CUgraphNodeType type);

/* How many handles of this type tracking lists, with these words in their reason if not null. */
size_t count_listed(const char *type, const char *words);

/* The driver ends a user object on a thread of its own, some time later. */
void retry_until(const atomic_int *count, int wanted);

void on_another_thread(void *(*function)(void *), void *argument);

#endif
