/* Reading a cubin, which is a 64-bit ELF file with a section of attributes for each kernel. */
#include "images.h"

#include <stdlib.h>
#include <string.h>

enum {
    ELF_CLASS_AT = 4,
    ELF_ABI_VERSION_AT = 8,
    ELF_MACHINE_AT = 18,
    ELF_SECTIONS_AT = 40,
    ELF_FLAGS_AT = 48,
    ELF_SECTION_COUNT_AT = 60,
    ELF_NAMES_INDEX_AT = 62,
    ELF_HEADER = 64,
    ELF_64_BITS = 2,
    ELF_FOR_CUDA = 190
};

enum {
    SECTION_TYPE_AT = 4,
    SECTION_OFFSET_AT = 24,
    SECTION_SIZE_AT = 32,
    SECTION_LINK_AT = 40,
    SECTION_HEADER = 64,
    SECTION_OF_SYMBOLS = 2,
    SECTION_OF_STRINGS = 3,
    SECTION_OF_ATTRIBUTES = 0x70000000
};

enum {
    SYMBOL_INFO_AT = 4,
    SYMBOL_OTHER_AT = 5,
    SYMBOL_SECTION_AT = 6,
    SYMBOL_SIZE_AT = 16,
    SYMBOL = 24,
    SYMBOL_OF_DATA = 1,
    SYMBOL_OF_CODE = 2,
    SYMBOL_OF_CUDA_DATA = 13,
    SYMBOL_IS_A_KERNEL = 0x10
};

/* An attribute is a format, a name and two bytes, which in one format are the size of what follows.
 */
enum {
    ATTRIBUTE_HEADER = 4,
    ATTRIBUTE_HAS_SIZE = 4,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2f,
    ATTRIBUTE_LARGE_PARAMETER = 0x45
};

typedef struct Elf {
    FakeBytes bytes;
    FakeBytes headers; /* of the sections */
    FakeBytes names;
} Elf;

static uint64_t field_of_section(const Elf *elf, uint64_t index, size_t at, size_t size)
{
    return fake_number_at(elf->headers, index * SECTION_HEADER + at, size);
}

static FakeBytes contents_of_section(const Elf *elf, uint64_t index)
{
    return fake_part_of(elf->bytes, field_of_section(elf, index, SECTION_OFFSET_AT, 8),
                        field_of_section(elf, index, SECTION_SIZE_AT, 8));
}

static FakeBytes string_at(FakeBytes strings, uint64_t offset)
{
    FakeBytes rest = fake_part_of(strings, offset, strings.size - offset);
    const unsigned char *end = rest.size > 0 ? memchr(rest.start, 0, rest.size) : NULL;
    return end != NULL ? (FakeBytes){rest.start, (size_t)(end - rest.start)} : (FakeBytes){0};
}

static Elf open_elf(FakeBytes bytes)
{
    Elf elf = {bytes, .headers = fake_part_of(bytes, fake_number_at(bytes, ELF_SECTIONS_AT, 8),
                                              fake_number_at(bytes, ELF_SECTION_COUNT_AT, 2) *
                                                  SECTION_HEADER)};
    elf.names = contents_of_section(&elf, fake_number_at(bytes, ELF_NAMES_INDEX_AT, 2));
    return elf;
}

static bool is_read_by_the_fake(const Elf *elf, uint64_t index)
{
    uint64_t type = field_of_section(elf, index, SECTION_TYPE_AT, 4);
    return type == SECTION_OF_SYMBOLS || type == SECTION_OF_STRINGS ||
           type == SECTION_OF_ATTRIBUTES;
}

size_t fake_cubin_extent(FakeBytes bytes)
{
    Elf elf = open_elf(bytes);
    size_t extent = fake_number_at(bytes, ELF_SECTIONS_AT, 8) +
                    fake_number_at(bytes, ELF_SECTION_COUNT_AT, 2) * SECTION_HEADER;
    for (size_t i = 0; i < elf.headers.size / SECTION_HEADER; i++) {
        size_t end = field_of_section(&elf, i, SECTION_OFFSET_AT, 8) +
                     field_of_section(&elf, i, SECTION_SIZE_AT, 8);
        extent = end > extent && is_read_by_the_fake(&elf, i) ? end : extent;
    }
    return extent > ELF_HEADER ? extent : ELF_HEADER;
}

/* The section whose name is the prefix and then the rest, or the empty one at index zero. */
static size_t find_section(const Elf *elf, const char *prefix, FakeBytes rest)
{
    size_t length = strlen(prefix);
    for (size_t i = 1; i < elf->headers.size / SECTION_HEADER; i++) {
        FakeBytes name = string_at(elf->names, field_of_section(elf, i, 0, 4));
        if (name.start != NULL && name.size == length + rest.size &&
            memcmp(name.start, prefix, length) == 0 &&
            (rest.size == 0 || memcmp(name.start + length, rest.start, rest.size) == 0)) {
            return i;
        }
    }
    return 0;
}

/* Takes the first attribute off `attributes`, and gives its name. False at their end. */
static bool take_attribute(FakeBytes *attributes, uint64_t *name, FakeBytes *value)
{
    bool has_size = fake_number_at(*attributes, 0, 1) == ATTRIBUTE_HAS_SIZE;
    *name = fake_number_at(*attributes, 1, 1);
    *value = fake_part_of(*attributes, ATTRIBUTE_HEADER,
                          has_size ? fake_number_at(*attributes, 2, 2) : 0);
    size_t taken = ATTRIBUTE_HEADER + value->size;
    *attributes = fake_part_of(*attributes, taken, attributes->size - taken);
    return value->start != NULL;
}

static int compare_parameters(const void *left, const void *right)
{
    return fake_compare(((const FakeParameter *)left)->offset,
                        ((const FakeParameter *)right)->offset);
}

static bool read_parameters(FakeKernel *kernel, FakeBytes attributes)
{
    enum {
        OFFSET_AT = 6,
        SIZE_AT = 8,
        SIZE_SHIFT = 18
    };
    uint64_t name = 0;
    for (FakeBytes value; take_attribute(&attributes, &name, &value);) {
        if (name != ATTRIBUTE_PARAMETER && name != ATTRIBUTE_LARGE_PARAMETER) {
            continue;
        }
        FakeParameter parameter = {.offset = fake_number_at(value, OFFSET_AT, 2),
                                   .size = name == ATTRIBUTE_PARAMETER
                                               ? fake_number_at(value, SIZE_AT, 4) >> SIZE_SHIFT
                                               : fake_number_at(value, SIZE_AT, 2)};
        if (parameter.offset + parameter.size > FAKE_MOST_PARAMETER_BYTES) {
            return false;
        }
        kernel->parameters =
            fake_with_room(kernel->parameters, kernel->parameter_count, sizeof parameter);
        kernel->parameters[kernel->parameter_count++] = parameter;
    }
    if (kernel->parameter_count > 0) {
        qsort(kernel->parameters, kernel->parameter_count, sizeof *kernel->parameters,
              compare_parameters);
    }
    return true;
}

static int registers_of(const Elf *elf, size_t symbol)
{
    FakeBytes attributes = contents_of_section(elf, find_section(elf, ".nv.info", (FakeBytes){0}));
    uint64_t name = 0;
    for (FakeBytes value; take_attribute(&attributes, &name, &value);) {
        if (name == ATTRIBUTE_REGISTERS && fake_number_at(value, 0, 4) == symbol) {
            return (int)fake_number_at(value, 4, 1);
        }
    }
    return 0;
}

/* From Hopper on, the section also holds what the driver reserves. */
static size_t shared_bytes_of(const Elf *elf, FakeBytes name, int architecture)
{
    enum {
        RESERVED = 1024,
        HOPPER = 90
    };
    size_t size = field_of_section(elf, find_section(elf, ".nv.shared.", name), SECTION_SIZE_AT, 4);
    return size >= RESERVED && architecture >= HOPPER ? size - RESERVED : size;
}

static bool read_symbols(FakeImage *image, const Elf *elf, size_t section)
{
    FakeBytes symbols = contents_of_section(elf, section);
    FakeBytes strings =
        contents_of_section(elf, field_of_section(elf, section, SECTION_LINK_AT, 4));
    for (size_t i = 0; i < symbols.size / SYMBOL; i++) {
        FakeBytes symbol = fake_part_of(symbols, i * SYMBOL, SYMBOL);
        FakeBytes name = string_at(strings, fake_number_at(symbol, 0, 4));
        uint64_t type = fake_number_at(symbol, SYMBOL_INFO_AT, 1) & 0xf;
        if (name.size == 0 || fake_number_at(symbol, SYMBOL_SECTION_AT, 2) == 0) {
            continue;
        }
        if (type == SYMBOL_OF_DATA || type == SYMBOL_OF_CUDA_DATA) {
            fake_add_variable(image, name, fake_number_at(symbol, SYMBOL_SIZE_AT, 4));
        } else if (type == SYMBOL_OF_CODE &&
                   (fake_number_at(symbol, SYMBOL_OTHER_AT, 1) & SYMBOL_IS_A_KERNEL)) {
            FakeKernel *kernel = fake_add_kernel(image, name);
            kernel->registers = registers_of(elf, i);
            kernel->shared_bytes = shared_bytes_of(elf, name, image->architecture);
            if (!read_parameters(kernel,
                                 contents_of_section(elf, find_section(elf, ".nv.info.", name)))) {
                return false;
            }
        }
    }
    return true;
}

CUresult fake_read_cubin(FakeImage *image, FakeBytes bytes)
{
    enum {
        FIRST_NEWER_ABI = 8
    }; /* which has the architecture in the second byte of its flags */
    Elf elf = open_elf(bytes);
    size_t symbols = find_section(&elf, ".symtab", (FakeBytes){0});
    if (fake_number_at(bytes, ELF_CLASS_AT, 1) != ELF_64_BITS ||
        fake_number_at(bytes, ELF_MACHINE_AT, 2) != ELF_FOR_CUDA || symbols == 0 ||
        fake_cubin_extent(bytes) > bytes.size) {
        return CUDA_ERROR_INVALID_IMAGE;
    }
    bool is_newer = fake_number_at(bytes, ELF_ABI_VERSION_AT, 1) >= FIRST_NEWER_ABI;
    image->architecture = (int)fake_number_at(bytes, ELF_FLAGS_AT + is_newer, 1);
    return read_symbols(image, &elf, symbols) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}
