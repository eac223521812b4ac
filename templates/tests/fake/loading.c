/* How the fake is found, and how it answers for versions and errors. */
#include "functions.h"
#include "runtime/driver_table.h"
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int version_override;

void fake_install(void)
{
    fake_system_name_self_in("CUHANDLE_DRIVER");
    fake_system_name_self_in(CUH_DRIVER_VARIABLE);
}

static FakeFunction *find_function(const char *name)
{
    FakeFunction *const *function = fake_functions;
    while (*function != NULL && strcmp((*function)->name, name) != 0) {
        function++;
    }
    return *function;
}

FakeFunction *fake_function(const char *name)
{
    FakeFunction *function = find_function(name);
    if (function == NULL) {
        fprintf(stderr, "the fake driver has no function %s\n", name);
        abort();
    }
    return function;
}

void *fake_address_of(const char *name)
{
    return (void *)(uintptr_t)fake_function(name)->entries[0].address;
}

void fake_hide(const char *name)
{
    fake_function(name)->hidden = true;
}

void fake_set_version(int version)
{
    version_override = version;
}

/* The last slot is the test's, so that a reset can clear it. */
void fake_add_variant(const char *name, int version)
{
    fake_function(name)->variants[FAKE_MAX_VARIANTS - 1] = version;
}

void fake_reset_loading(void)
{
    version_override = 0;
    for (FakeFunction *const *function = fake_functions; *function != NULL; function++) {
        (*function)->hidden = false;
        (*function)->variants[FAKE_MAX_VARIANTS - 1] = 0;
    }
}

static CUresult wrong_variant(void)
{
    fake_lock();
    fake_violation("a call through the wrong ABI variant");
    fake_unlock();
    return CUDA_ERROR_INVALID_HANDLE;
}

CUresult fake_get_version(int *version) CUH_SYMBOL("cuDriverGetVersion");
CUresult fake_get_version(int *version)
{
    *version = version_override != 0 ? version_override : fake_default_version;
    return CUDA_SUCCESS;
}

CUresult builtin_cuDriverGetVersion(int *version)
{
    return fake_get_version(version);
}

static int newest_variant(const FakeFunction *function, int version)
{
    int newest = 0;
    for (size_t i = 0; i < FAKE_MAX_VARIANTS; i++) {
        int variant = function->variants[i];
        newest = variant <= version && variant > newest ? variant : newest;
    }
    return newest;
}

CUresult fake_get_address(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found) CUH_SYMBOL("cuGetProcAddress_v2");
CUresult fake_get_address(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found)
{
    int own_version = 0;
    fake_get_version(&own_version);
    if (version > own_version) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeFunction *function = find_function(name);
    int variant = function != NULL && !function->hidden ? newest_variant(function, version) : 0;
    *address = variant != 0 ? (void *)(uintptr_t)wrong_variant : NULL;
    for (size_t i = 0; variant != 0 && i < sizeof function->entries / sizeof function->entries[0];
         i++) {
        if (function->entries[i].version == variant &&
            (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) == 0) {
            *address = (void *)(uintptr_t)function->entries[i].address;
        }
    }
    if (found != NULL) {
        *found = variant != 0 ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuGetErrorName(CUresult error, const char **name)
{
    const FakeCode *code = fake_codes;
    while (code->name != NULL && code->number != (int)error) {
        code++;
    }
    *name = code->name;
    return *name != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGetErrorString(CUresult error, const char **text)
{
    CUresult status = builtin_cuGetErrorName(error, text);
    *text = status == CUDA_SUCCESS ? "an error of the fake driver" : NULL;
    return status;
}
