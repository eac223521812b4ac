/* How the fake is found, and how it answers for versions and errors. */
#include "functions.h"
#include "runtime/driver_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int version_override;

void fake_install(void)
{
    fake_system_name_self_in("CUHANDLE_DRIVER");
    fake_system_name_self_in(CUH_DRIVER_VARIABLE);
}

FakeFunction *fake_find_function(const char *name)
{
    FakeFunction *const *function = fake_functions;
    while (*function != NULL && strcmp((*function)->name, name) != 0) {
        function++;
    }
    return *function;
}

FakeFunction *fake_function(const char *name)
{
    FakeFunction *function = fake_find_function(name);
    if (function == NULL) {
        fprintf(stderr, "the fake driver has no function %s\n", name);
        abort();
    }
    return function;
}

void *fake_address_of(const char *name)
{
    return (void *)(uintptr_t)fake_function(name)->variants[0].entry;
}

void fake_hide(const char *name)
{
    fake_function(name)->hidden = true;
}

void fake_set_version(int version)
{
    version_override = version;
}

void fake_add_variant(const char *name, int version)
{
    fake_function(name)->added_variant = version;
}

void fake_reset_loading(void)
{
    version_override = 0;
    for (FakeFunction *const *function = fake_functions; *function != NULL; function++) {
        (*function)->hidden = false;
        (*function)->added_variant = 0;
    }
}

static CUresult wrong_variant(void)
{
    fake_lock();
    fake_violation("a call through the wrong ABI variant");
    fake_unlock();
    return CUDA_ERROR_INVALID_HANDLE;
}

static int own_version(void)
{
    return version_override != 0 ? version_override : fake_default_version;
}

/* This and the lookups below are how a driver is loaded, so they are not counted as calls. */
CUresult fake_get_version(int *version) CUH_SYMBOL("cuDriverGetVersion");
CUresult fake_get_version(int *version)
{
    return FAKE_ANSWER(version, own_version());
}

CUresult builtin_cuDriverGetVersion(int *version)
{
    return fake_get_version(version);
}

/* The entry of the newest variant that `version` has, or null. */
static FakeEntry find_entry(const FakeFunction *function, int version, bool is_per_thread)
{
    struct FakeVariant newest = {0};
    for (size_t i = 0; i < FAKE_MAX_VARIANTS; i++) {
        int own = function->variants[i].version;
        newest = own <= version && own > newest.version ? function->variants[i] : newest;
    }
    if (function->added_variant <= version && function->added_variant > newest.version) {
        return (FakeEntry)wrong_variant;
    }
    return is_per_thread && newest.per_thread_entry != NULL ? newest.per_thread_entry
                                                            : newest.entry;
}

CUresult fake_get_address(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found)
{
    if (name == NULL || address == NULL || version > own_version()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeFunction *function = fake_find_function(name);
    bool is_known = function != NULL && !function->hidden && function->variants[0].version != 0;
    bool is_per_thread = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
    *address = is_known ? (void *)(uintptr_t)find_entry(function, version, is_per_thread) : NULL;
    if (found != NULL) {
        *found = *address != NULL ? CU_GET_PROC_ADDRESS_SUCCESS
                 : is_known       ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                                  : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}

CUresult fake_get_address_v1(const char *name, void **address, int version, cuuint64_t flags)
{
    CUresult status = fake_get_address(name, address, version, flags, NULL);
    return status == CUDA_SUCCESS && *address == NULL ? CUDA_ERROR_NOT_FOUND : status;
}

/* NVRTC asks for a private table too, and does without it. */
CUresult fake_get_export_table(const void **table, const CUuuid *id)
{
    static const unsigned char start_of_the_runtimes[] = {0x6b, 0xd5, 0xfb, 0x6c};
    if (table == NULL || id == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *table = NULL;
    if (memcmp(id, start_of_the_runtimes, sizeof start_of_the_runtimes) == 0) {
        FAKE_LOCKED(fake_say_once("this program uses the CUDA runtime, which cannot work on the "
                                  "fake driver: it needs private tables of the real one"));
    }
    return CUDA_ERROR_NOT_SUPPORTED;
}

const FakeCode *fake_code(CUresult status)
{
    const FakeCode *code = fake_codes;
    while (code->name != NULL && code->number != (int)status) {
        code++;
    }
    return code;
}

CUresult builtin_cuGetErrorName(CUresult error, const char **name)
{
    FAKE_GIVE(name, fake_code(error)->name);
    return name != NULL && *name != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGetErrorString(CUresult error, const char **text)
{
    const char *phrase = fake_code(error)->phrase;
    FAKE_GIVE(text,
              phrase == NULL || fake_machine.stands_in ? phrase : "an error of the fake driver");
    return text != NULL && *text != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
/* Template revision 0.4.0 */
