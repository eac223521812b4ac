/* Hand-written tests on the fake driver. Each must end with nothing leaked and no report unread. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "allocations.h"
#include "graphs.h"
#include "recording_host.h"
#include "runtime/ending.h"
#include "runtime/life.h"
#include "runtime/pending.h"
#include "suite.h"

#include <string.h>

/* Asserts that `call` gives a new reference to the very same handle, and releases that. */
#define ASSERT_SAME(call, expected)                                                                \
    do {                                                                                           \
        __typeof__(call) got = (call);                                                             \
        assert_ptr_equal(got.box, (expected).box);                                                 \
        cuh_release(&got);                                                                         \
    } while (0)

#define ASSERT_BORROWED(call) assert_ptr_equal((call).box, cuh_get_legacy_stream().box)

int begin_test(void **state);
int end_test(void **state);

/* The driver calls since the last look, without their "cu". A change of capture mode reads "~". */
const char *calls(void);
#define ASSERT_CALLS(expected) assert_string_equal(calls(), expected)
uintptr_t argument_of(const char *function, size_t position);

/* Takes the oldest report, which must have this status and these words. */
void take_report(CUresult status, const char *words);

/* The test's end would find what has leaked on purpose since `fake_mark` gave this. */
void clear_one_leak(size_t mark);

/* The sole reference to a device's primary context. */
cuh_ContextHandle new_context(int device);

/*
 * Makes a context current that the layer does not own, and that counts as no leak. No other thread
 * may be making objects, since the fake would abandon those too.
 */
CUcontext enter_foreign_context(void);

cuh_DevicePtrHandle new_host_memory(cuh_ContextHandle context);
cuh_DevicePtrHandle new_mapping(cuh_StreamHandle on);
cuh_StreamHandle new_stream(cuh_ContextHandle context);
cuh_EventHandle new_event(cuh_ContextHandle context);
cuh_MemoryPoolHandle new_pool(void);
cuh_GraphHandle new_graph(void);

/* Memory that alone keeps its pool alive. */
cuh_DevicePtrHandle last_user_of_a_pool(cuh_StreamHandle stream, uintptr_t *raw_pool);

/* Ends a capture, which must be valid, and destroys its graph. */
void discard_capture(cuh_StreamHandle stream);

/* The driver instantiates only while some context is current. */
CUresult instantiate(cuh_GraphExecHandle *out, cuh_GraphHandle graph,
                     CUDA_GRAPH_INSTANTIATE_PARAMS *params);
cuh_GraphExecHandle new_exec(cuh_GraphHandle graph);

/* Prepares and commits an attachment whose one owner is `object`. */
void attach(cuh_GraphHandle graph, CUgraphNode node, void *object);

/* For allocations_intercept. */
bool always(void);

/* Fails only the nth allocation from now. Zero fails none. */
void fail_allocation(unsigned n);

void on_another_thread(void (*function)(void *), void *argument);
void retry_on_another_thread(void);

#endif
