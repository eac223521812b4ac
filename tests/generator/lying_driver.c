/* Passes on what REAL_DRIVER says, but for one LIE. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int cuDriverGetVersion(int *version);
int cuGetErrorName(int code, const char **text);
int cuGetErrorString(int code, const char **text);
int cuGetProcAddress_v2(const char *name, void **address, int version, uint64_t flags, int *found);

static int tells(const char *lie)
{
    const char *chosen = getenv("LIE");
    return chosen != NULL && strcmp(chosen, lie) == 0;
}

#define REAL(function)                                                                             \
    ((__typeof__(&(function)))(uintptr_t)dlsym(dlopen(getenv("REAL_DRIVER"), RTLD_LAZY), #function))

int cuDriverGetVersion(int *version)
{
    int status = REAL(cuDriverGetVersion)(version);
    *version = tells("age") ? 12020 : *version;
    return status;
}

int cuGetErrorName(int code, const char **text)
{
    if (tells("newer") && code == 998) {
        *text = "CUDA_ERROR_INVENTED";
        return 0;
    }
    return REAL(cuGetErrorName)(tells("name") && code == 700 ? 1 : code, text);
}

int cuGetErrorString(int code, const char **text)
{
    return REAL(cuGetErrorString)(tells("text") && code == 716 ? 1 : code, text);
}

int cuGetProcAddress_v2(const char *name, void **address, int version, uint64_t flags, int *found)
{
    name = tells("gap") && strcmp(name, "cuEventCreate") == 0 ? "cuNothing" : name;
    return REAL(cuGetProcAddress_v2)(name, address, version, flags, found);
}
