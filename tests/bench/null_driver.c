/* A driver that does nothing, so that the layer's own cost shows where there is no GPU. */
#include <stdint.h>
#include <string.h>

static _Thread_local uintptr_t current;
static _Thread_local uintptr_t made;

static int succeed(void)
{
    return 0;
}

/* A destroyed value is the next to be made, as with a real driver's addresses. */
static int create(uintptr_t *out)
{
    *out = ((uintptr_t)&made << 8) + made++ * 16;
    return 0;
}

static int destroy(void)
{
    made--;
    return 0;
}

static int retain_primary(uintptr_t *out)
{
    *out = 0x1000;
    return 0;
}

static int get_current(uintptr_t *out)
{
    *out = current;
    return 0;
}

static int set_current(uintptr_t context)
{
    current = context;
    return 0;
}

int cuDriverGetVersion(int *version);
int cuDriverGetVersion(int *version)
{
    *version = 13000;
    return 0;
}

int cuGetProcAddress_v2(const char *name, uintptr_t *address);
int cuGetProcAddress_v2(const char *name, uintptr_t *address)
{
    *address = strstr(name, "Create") || strstr(name, "Alloc")   ? (uintptr_t)create
               : strstr(name, "Destroy") || strstr(name, "Free") ? (uintptr_t)destroy
               : strstr(name, "PrimaryCtxRetain")                ? (uintptr_t)retain_primary
               : strstr(name, "CtxGetCurrent")                   ? (uintptr_t)get_current
               : strstr(name, "CtxSetCurrent")                   ? (uintptr_t)set_current
                                                                 : (uintptr_t)succeed;
    return 0;
}
