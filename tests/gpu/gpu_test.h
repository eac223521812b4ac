/* cmocka on a real GPU: each test runs in the primary context, and fails on any report. */
#ifndef GPU_TEST_H
#define GPU_TEST_H

#include "cmocka_include.h"
#include "gpu.h"
#include "recording_host.h"

#define OK(call) assert_int_equal((call), CUDA_SUCCESS)
#define GPU_TEST(test) cmocka_unit_test_setup_teardown(test, enter_primary, expect_no_report)

extern cuh_ContextHandle primary;

int gpu_set_up(void **state);
int enter_primary(void **state);
int expect_no_report(void **state);

/* Allocated and zeroed on the legacy stream. */
cuh_DevicePtrHandle new_int(void);

/* Skips the test without the library. `older_file` may be null. */
uintptr_t optional_function(const char *file, const char *older_file, const char *name);

#endif
