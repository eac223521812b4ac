/* For test programs that use only the driver, and so run on a GPU and under `handlegen fake`. */
#ifndef RAW_H
#define RAW_H

#include <cuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim)                                                                              \
    do {                                                                                           \
        if (!(claim)) {                                                                            \
            fprintf(stderr, "%s:%d: this does not hold: %s\n", __FILE__, __LINE__, #claim);        \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define GIVES(call, wanted)                                                                        \
    do {                                                                                           \
        CUresult given = (call);                                                                   \
        if (given != (wanted)) {                                                                   \
            fprintf(stderr, "%s:%d: %s gave %d\n", __FILE__, __LINE__, #call, given);              \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define MUST(call) GIVES(call, CUDA_SUCCESS)

typedef struct Case {
    const char *name;
    const char *finding; /* of its wrong form */
    void (*run)(void);
    struct Case *next;
} Case;

static Case *cases;

#define CASE(name, finding)                                                                        \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void list_##name(void)                                     \
    {                                                                                              \
        static Case own = {#name, finding, name, NULL};                                            \
        own.next = cases;                                                                          \
        cases = &own;                                                                              \
    }                                                                                              \
    static void name(void)

/* Gives the case of that name. With a null name it prints them all, and exits. */
static inline const Case *find_case(const char *name)
{
    for (const Case *each = cases; each != NULL; each = each->next) {
        if (name == NULL) {
            printf("%s %s\n", each->name, each->finding);
        } else if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    exit(name != NULL ? 2 : 0);
}

static inline CUcontext enter_primary_context(void)
{
    CUcontext context = NULL;
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxRetain(&context, 0));
    MUST(cuCtxSetCurrent(context));
    return context;
}

static inline CUstream new_stream(unsigned flags)
{
    CUstream stream = NULL;
    MUST(cuStreamCreate(&stream, flags));
    return stream;
}

static inline CUmemAllocationProp on_first_device(void)
{
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
}

#define GRANULE ((size_t)2 << 20)

static inline void map_at(CUdeviceptr address, CUmemGenericAllocationHandle physical)
{
    MUST(cuMemMap(address, GRANULE, 0, physical, 0));
    MUST(cuMemSetAccess(
        address, GRANULE,
        &(CUmemAccessDesc){on_first_device().location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
}

static inline CUmemGenericAllocationHandle new_physical_memory(void)
{
    CUmemGenericAllocationHandle physical = 0;
    CUmemAllocationProp properties = on_first_device();
    MUST(cuMemCreate(&physical, GRANULE, &properties, 0));
    return physical;
}

#endif
