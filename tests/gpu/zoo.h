/* One owning handle of each family. */
#ifndef ZOO_H
#define ZOO_H

#include "kernels.h"

typedef struct Zoo {
    cuh_OpaqueHandle handles[32];
    const char *names[32];
    size_t count;
} Zoo;

/* The families that need only the driver. `context` must be current. */
void zoo_fill(Zoo *zoo, cuh_ContextHandle context);

/* These skip the test without their libraries. */
void zoo_add_compiler_objects(Zoo *zoo, cuh_ContextHandle context);
void zoo_add_graphics(Zoo *zoo, cuh_ContextHandle context);

#endif
