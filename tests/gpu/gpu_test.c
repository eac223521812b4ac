#include "gpu_test.h"

#include <dlfcn.h>

cuh_ContextHandle primary;

int gpu_set_up(void **state)
{
    (void)state;
    cuh_Host host = recording_host();
    return (int)cuh_set_host(&host);
}

int enter_primary(void **state)
{
    (void)state;
    recording = (Recording){0};
    OK(cuh_get_primary_context(&primary, 0));
    OK(DRIVER(cuCtxSetCurrent)(cuh_as_cu(primary)));
    return 0;
}

int expect_no_report(void **state)
{
    (void)state;
    OK(cuh_context_synchronize(primary, NULL));
    cuh_retry_deferred_cleanup();
    cuh_release(&primary);
    assert_string_equal(recording.reports[0].text, "");
    return 0;
}

cuh_DevicePtrHandle new_int(void)
{
    cuh_DevicePtrHandle pointer;
    OK(cuh_deviceptr_alloc_async(&pointer, sizeof(int), cuh_get_legacy_stream()));
    gpu_run("store", cuh_as_cu(pointer), 0);
    return pointer;
}

uintptr_t optional_function(const char *file, const char *older_file, const char *name)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (library == NULL && older_file != NULL) {
        library = dlopen(older_file, RTLD_LAZY);
    }
    if (library == NULL) {
        print_message("skipped: no %s\n", file);
        skip();
    }
    return (uintptr_t)dlsym(library, name);
}
