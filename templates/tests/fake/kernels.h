/* The functions of modules and the kernels of libraries, which the fake treats alike. */
#ifndef FAKE_KERNELS_H
#define FAKE_KERNELS_H

#include "images.h"
#include "nodes.h"

#define FAKE_FUNCTION_ATTRIBUTES 16

typedef struct FakeFunctionDetail {
    const FakeKernel *kernel;                 /* null where its image cannot be read */
    FakeObject *owner;                        /* the module or the library */
    int attributes[FAKE_FUNCTION_ATTRIBUTES]; /* by CUfunction_attribute */
    char name[];
} FakeFunctionDetail;

/* modules.c. A function that a test has made up has no name, and an H100's defaults. */
FakeFunctionDetail *fake_function_detail(CUfunction function);

/* Reads an image in memory, or with null `memory` in a file. A linked fake takes any other text
 * too. */
CUresult fake_load_image(FakeImage *image, const void *memory, const char *path);

#endif
