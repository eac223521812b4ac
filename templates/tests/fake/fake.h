/*
 * A strict fake CUDA driver, for tests with no GPU. Link it, and name it in CUHANDLE_DRIVER.
 *
 * It counts objects, gives a destroyed object's address to the next one, and keeps a current
 * context per thread. A double destroy, a use after destroy, a destroy in the wrong context, a
 * parent destroyed before its child and a call through the wrong ABI variant are violations.
 */
#ifndef FAKE_H
#define FAKE_H

#include <cuhandle.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FAKE_DEVICE_COUNT 8

typedef struct FakeCall {
    struct FakeFunction *function;
    uintptr_t arguments[16];
    const char *name;
    CUresult status;
} FakeCall;

/* Runs with no lock held, so it may block. Before a call, a failure that it returns fails it. */
typedef CUresult (*FakeInterceptor)(const FakeCall *call);

/* Sets CUHANDLE_DRIVER to this library. Call it before the layer's first use. */
void fake_install(void);

/* Destroys every object, and forgets every count and every setting below. */
void fake_reset(void);

/* By default a violation is printed and aborts. The handler must return. */
void fake_on_violation(void (*handler)(const char *message));

void fake_intercept(FakeInterceptor before, FakeInterceptor after);

/* Each fails one call: the nth from now, counting from 1, or the next of a function. */
void fake_fail_call(unsigned n, CUresult status);
void fake_fail_function(const char *name, CUresult status);

/* From now on, every call fails but those that a real driver still serves after a fault. */
void fake_go_sticky(CUresult status);

/* These three matter only before the layer loads the driver. */
void fake_hide(const char *name);
void fake_set_version(int version);
void fake_add_variant(const char *name, int version);

/* A null `name` counts the calls of every function. */
size_t fake_call_count(const char *name);

/* A global-mode capture, which an unguarded release invalidates. */
void fake_begin_capture(void);
bool fake_end_capture(void);
CUstreamCaptureMode fake_capture_mode(void);

/* While held, the destructors of user objects wait for fake_run_callbacks. */
void fake_hold_callbacks(bool held);
void fake_run_callbacks(void);

/* Lets a parent go before its children, as it must once a destroy has failed. */
void fake_tolerate_orphans(void);

/* An object that a test owns, of a raw type such as "CUstream", and its end. */
uintptr_t fake_new(const char *type);
void fake_delete(uintptr_t object);
bool fake_is_alive(uintptr_t object);

/* Leaves out what nobody destroys, such as a kernel. */
size_t fake_live_objects(void);

CUcontext fake_context_of(uintptr_t object);
CUcontext fake_current_context(void);
void fake_set_current_context(CUcontext context);

#ifdef __cplusplus
}
#endif

#endif
