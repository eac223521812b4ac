/* Destroy functions of the compiler libraries, each found on its own and without a driver. */
#ifndef CUH_LIBRARY_H
#define CUH_LIBRARY_H

#include "os.h"

#pragma GCC visibility push(hidden)

typedef struct cuh_Library {
    const char *const *files;   /* ends with null */
    const char *const *symbols; /* the destroy function's names; ends with null */
    cuh_Function destroy;       /* null until found */
} cuh_Library;

/* Does nothing where the function cannot be found. Reports a nonzero result. */
void cuh_library_destroy(cuh_Library *library, void **object);

#pragma GCC visibility pop

#endif
