/* What the tests for a real driver share. They link no driver, and reach it as the layer does. */
#ifndef DEVICE_H
#define DEVICE_H

#include "runner.h"

#include <cudaTypedefs.h>
#include <cuhandle.h>

/* One variant of a driver function. The test is skipped if this driver lacks it. */
#define DRIVER(name, version) ((PFN_##name##_v##version)(uintptr_t)device_function(#name, version))
void *device_function(const char *name, int version);

/* The variant that cuda.h selects. */
#define RAW(name) ((CUH_TYPE_OF(&(name)))(uintptr_t)device_symbol(SYMBOL_OF(name)))
#define SYMBOL_OF(name) #name
void *device_symbol(const char *name);

bool device_is_fake(void);

/* Fails the test unless the call succeeds, or skips it if the device cannot do that at all. */
#define MUST(call) device_must((call), #call)
void device_must(CUresult status, const char *call);

/* Each skips the test where the machine lacks something. */
void device_need(bool is_there, const char *what);
void device_need_devices(int count);

/* Tells, without touching this process, whether there is a GPU. It says why not. */
bool device_is_there(void);

/* Loads the driver. Every test starts with it, in a process of its own. */
void device_start(void);
int device_driver_version(void);

/* Retains device 0's primary context for good, and makes it current. */
CUcontext device_enter(void);
CUcontext device_current_context(void);
void device_set_context(CUcontext context);

/* Ends the primary context with all that lives in it, and enters a new one. */
void device_reset(void);

/* Two non-blocking streams of that context. */
CUstream device_stream(void);
CUstream device_other_stream(void);

/* Launches one of the kernels in sample_ptx, with one argument. */
void device_launch(const char *kernel, CUstream stream, uint64_t argument);

/* Keeps a stream busy for long enough that a release after it comes while it still runs. */
void device_keep_busy(CUstream stream);

/* Waits for all work, which must have ended without an error. */
void device_finish(void);

/* A global-mode capture on a stream of its own. The end tells whether it stayed valid. */
void device_begin_capture(void);
bool device_end_capture(void);

#endif
