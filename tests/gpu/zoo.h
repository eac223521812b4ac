/* One owning handle of each family that a real driver can make without a display. */
#ifndef ZOO_H
#define ZOO_H

#include "gpu.h"

typedef struct Zoo {
    cuh_OpaqueHandle handles[32];
    const char *names[32];
    size_t count;
} Zoo;

/* `context` must be current. */
void zoo_fill(Zoo *zoo, cuh_ContextHandle context);

#endif
