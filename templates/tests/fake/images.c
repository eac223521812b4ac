/* Telling the kinds of image apart, and reading a fatbin, which holds several of the others. */
#include "images.h"

#include <stdlib.h>
#include <string.h>

#define ELF_MAGIC 0x464c457fU
#define FATBIN_MAGIC 0xba55ed50U
#define WRAPPER_MAGIC 0x466243b1U /* nvcc's struct with a pointer to a fatbin */

enum {
    FATBIN_HEADER_SIZE_AT = 6,
    FATBIN_SIZE_AT = 8,
    FATBIN_HEADER = 16
};

/* The header of each image within a fatbin. */
enum {
    ENTRY_KIND_AT = 0,
    ENTRY_HEADER_SIZE_AT = 4,
    ENTRY_SIZE_AT = 8,
    ENTRY_COMPRESSED_SIZE_AT = 16,
    ENTRY_HEADER = 48,
    ENTRY_IS_PTX = 1,
    ENTRY_IS_CUBIN = 2
};

FakeBytes fake_part_of(FakeBytes bytes, uint64_t offset, uint64_t size)
{
    bool is_within = bytes.start != NULL && offset <= bytes.size && size <= bytes.size - offset;
    return is_within ? (FakeBytes){bytes.start + offset, size} : (FakeBytes){0};
}

uint64_t fake_number_at(FakeBytes bytes, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    for (FakeBytes part = fake_part_of(bytes, offset, size); part.size > 0;) {
        number = number << 8 | part.start[--part.size];
    }
    return number;
}

static char *text_of(FakeBytes name)
{
    char *text = fake_zeroed(name.size + 1, 1);
    return name.size > 0 ? memcpy(text, name.start, name.size) : text;
}

FakeKernel *fake_add_kernel(FakeImage *image, FakeBytes name)
{
    image->kernels = fake_with_room(image->kernels, image->kernel_count, sizeof *image->kernels);
    image->kernels[image->kernel_count] = (FakeKernel){.name = text_of(name)};
    return &image->kernels[image->kernel_count++];
}

void fake_add_variable(FakeImage *image, FakeBytes name, size_t size)
{
    image->variables =
        fake_with_room(image->variables, image->variable_count, sizeof *image->variables);
    image->variables[image->variable_count++] = (FakeVariable){text_of(name), size};
}

void fake_clear_image(FakeImage *image)
{
    for (size_t i = 0; i < image->kernel_count; i++) {
        free(image->kernels[i].name);
        free(image->kernels[i].parameters);
    }
    for (size_t i = 0; i < image->variable_count; i++) {
        free(image->variables[i].name);
    }
    free(image->kernels);
    free(image->variables);
    *image = (FakeImage){0};
}

static uint64_t magic_of(FakeBytes bytes)
{
    return fake_number_at(bytes, 0, sizeof(uint32_t));
}

/* The first image that is not compressed serves, since all are of the same kernels. */
static CUresult read_fatbin(FakeImage *image, FakeBytes bytes)
{
    uint64_t header_size = fake_number_at(bytes, FATBIN_HEADER_SIZE_AT, 2);
    FakeBytes rest = fake_part_of(bytes, header_size, fake_number_at(bytes, FATBIN_SIZE_AT, 8));
    if (header_size < FATBIN_HEADER || rest.size == 0) {
        return CUDA_ERROR_INVALID_IMAGE;
    }
    while (rest.size > 0) {
        uint64_t kind = fake_number_at(rest, ENTRY_KIND_AT, 2);
        header_size = fake_number_at(rest, ENTRY_HEADER_SIZE_AT, 4);
        FakeBytes contents =
            fake_part_of(rest, header_size, fake_number_at(rest, ENTRY_SIZE_AT, 8));
        if (header_size < ENTRY_HEADER || contents.start == NULL) {
            return CUDA_ERROR_INVALID_IMAGE;
        }
        if (fake_number_at(rest, ENTRY_COMPRESSED_SIZE_AT, 4) == 0 &&
            (kind == ENTRY_IS_PTX || kind == ENTRY_IS_CUBIN)) {
            return kind == ENTRY_IS_PTX ? fake_read_ptx(image, contents)
                                        : fake_read_cubin(image, contents);
        }
        rest = fake_part_of(rest, header_size + contents.size,
                            rest.size - header_size - contents.size);
    }
    image->is_unreadable = true;
    return CUDA_SUCCESS;
}

bool fake_looks_like_image(FakeBytes bytes)
{
    static const char word[] = ".version";
    bool has_word = false;
    for (size_t at = 0; !has_word && at + strlen(word) <= bytes.size; at++) {
        has_word = memcmp(bytes.start + at, word, strlen(word)) == 0;
    }
    return has_word || magic_of(bytes) == ELF_MAGIC || magic_of(bytes) == FATBIN_MAGIC;
}

CUresult fake_read_image(FakeImage *image, FakeBytes bytes)
{
    return magic_of(bytes) == ELF_MAGIC      ? fake_read_cubin(image, bytes)
           : magic_of(bytes) == FATBIN_MAGIC ? read_fatbin(image, bytes)
           : fake_looks_like_image(bytes)    ? fake_read_ptx(image, bytes)
                                             : CUDA_ERROR_INVALID_IMAGE;
}

static size_t fatbin_extent(FakeBytes bytes)
{
    size_t size =
        fake_number_at(bytes, FATBIN_HEADER_SIZE_AT, 2) + fake_number_at(bytes, FATBIN_SIZE_AT, 8);
    return size > FATBIN_HEADER ? size : FATBIN_HEADER;
}

/* No magic number has a zero byte, so the length of a text tells whether there can be one. */
FakeBytes fake_image_bytes(const void *image)
{
    FakeBytes bytes = {image, 0};
    while (bytes.size < sizeof(uint32_t) && bytes.start[bytes.size] != 0) {
        bytes.size++;
    }
    uint64_t magic = magic_of(bytes);
    if (magic == WRAPPER_MAGIC) {
        bytes.start = fake_system_can_read(image, 2 * sizeof(void *))
                          ? ((const void *const *)image)[1]
                          : NULL;
        magic = bytes.start != NULL && fake_system_can_read(bytes.start, bytes.size)
                    ? magic_of(bytes)
                    : 0;
        if (magic != FATBIN_MAGIC) {
            return (FakeBytes){0};
        }
    }
    if (magic != ELF_MAGIC && magic != FATBIN_MAGIC) {
        return (FakeBytes){image, strlen(image)};
    }
    for (;;) {
        size_t extent = magic == ELF_MAGIC ? fake_cubin_extent(bytes) : fatbin_extent(bytes);
        if (extent <= bytes.size || !fake_system_can_read(bytes.start, extent)) {
            return bytes;
        }
        bytes.size = extent;
    }
}
