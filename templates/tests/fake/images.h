/* What PTX, a cubin or a fatbin says about its kernels and variables. The readers trust no byte. */
#ifndef FAKE_IMAGES_H
#define FAKE_IMAGES_H

#include "system.h"

#include <cuda.h>

/* No kernel has more bytes of parameters. */
#define FAKE_MOST_PARAMETER_BYTES 32768

typedef struct FakeParameter {
    size_t offset;
    size_t size;
    bool is_floating;
} FakeParameter;

typedef struct FakeKernel {
    char *name;
    FakeParameter *parameters;
    size_t parameter_count;
    size_t shared_bytes;
    int registers; /* zero where the image does not say */
} FakeKernel;

typedef struct FakeVariable {
    char *name;
    size_t size;
} FakeVariable;

/* All zeros is an empty one. */
typedef struct FakeImage {
    bool is_unreadable; /* it is well formed, but compressed, so it may hold any name */
    int architecture;   /* such as 90 */
    FakeKernel *kernels;
    size_t kernel_count;
    FakeVariable *variables;
    size_t variable_count;
} FakeImage;

typedef struct FakeBytes {
    const unsigned char *start;
    size_t size;
} FakeBytes;

/* The bytes of an image in the program's memory, as far as its headers say. None if they lie. */
FakeBytes fake_image_bytes(const void *image);

/* Whether the bytes are meant for an image at all. */
bool fake_looks_like_image(FakeBytes bytes);

/* Each adds to `image`, and gives the driver's error for a broken one. */
CUresult fake_read_image(FakeImage *image, FakeBytes bytes);
CUresult fake_read_ptx(FakeImage *image, FakeBytes bytes);
CUresult fake_read_cubin(FakeImage *image, FakeBytes bytes);

/* How far a cubin reaches, by the headers within `bytes`. Ask again while that grows. */
size_t fake_cubin_extent(FakeBytes bytes);

void fake_clear_image(FakeImage *image);
FakeKernel *fake_add_kernel(FakeImage *image, FakeBytes name);
void fake_add_variable(FakeImage *image, FakeBytes name, size_t size);

/* No bytes, unless all of the part lies within. */
FakeBytes fake_part_of(FakeBytes bytes, uint64_t offset, uint64_t size);

/* A little-endian number, or zero if it does not lie within. */
uint64_t fake_number_at(FakeBytes bytes, uint64_t offset, size_t size);

#endif
