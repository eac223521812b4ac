/* What the files of loops share. */
#ifndef LOOPS_H
#define LOOPS_H

#include <cudaTypedefs.h>
#include <cuhandle.h>

#include <stdio.h>
#include <stdlib.h>

#define ALLOCATION_SIZE 1024
#define LOOP(name)                                                                                 \
    void name(long count);                                                                         \
    void name(long count)

static inline void must(CUresult status)
{
    if (status != CUDA_SUCCESS) {
        fprintf(stderr, "the benchmark met %s\n", cuh_error_name(status));
        exit(EXIT_FAILURE);
    }
}

/* The same addresses that the layer calls, so that neither side has an extra jump. */
void resolve(void *slot, const char *name, int version);

#endif
