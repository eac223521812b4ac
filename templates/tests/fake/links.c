/* Linking, whose result is PTX that only declares the kernels and variables of its inputs. */
#include "kernels.h"

#include <stdlib.h>

typedef struct Link {
    FakeImage inputs;
    FakeText result;
} Link;

static void free_link(FakeObject *object)
{
    Link *link = object->detail;
    fake_clear_image(&link->inputs);
    free(link->result.text);
    free(link);
}

static Link *link_of(CUlinkState state)
{
    return fake_detail((FakeObject *)state, sizeof(Link), free_link);
}

static bool is_readable_input(CUjitInputType type)
{
    return type == CU_JIT_INPUT_PTX || type == CU_JIT_INPUT_CUBIN || type == CU_JIT_INPUT_FATBINARY;
}

CUresult builtin_cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size,
                               const char *name, unsigned int count, CUjit_option *options,
                               void **values)
{
    (void)name, (void)count, (void)options, (void)values;
    if (state == NULL || data == NULL || fake_is_trusting()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeBytes bytes = {data, size};
    if (is_readable_input(type) && (fake_machine.stands_in || fake_looks_like_image(bytes))) {
        return fake_read_image(&link_of(state)->inputs, bytes);
    }
    link_of(state)->inputs.is_unreadable = true;
    return CUDA_SUCCESS;
}

CUresult builtin_cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path,
                               unsigned int count, CUjit_option *options, void **values)
{
    (void)count, (void)options, (void)values;
    if (state == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    link_of(state)->inputs.is_unreadable |= !is_readable_input(type);
    return is_readable_input(type) ? fake_load_image(&link_of(state)->inputs, NULL, path)
                                   : CUDA_SUCCESS;
}

/* The largest power of two that divides an offset puts its parameter there again. */
static void declare_kernel(FakeText *text, const FakeKernel *kernel)
{
    fake_append(text, ".entry %s(", kernel->name);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const FakeParameter *parameter = &kernel->parameters[i];
        fake_append(text, "%s.param .align %zu .%c8 p[%zu]", i > 0 ? ", " : "",
                    parameter->offset & -parameter->offset, parameter->is_floating ? 'f' : 'b',
                    parameter->size);
    }
    fake_append(text, ") { .shared .b8 s[%zu]; }\n", kernel->shared_bytes);
}

CUresult builtin_cuLinkComplete(CUlinkState state, void **out, size_t *size)
{
    /* A fatbin whose one entry is of no kind that the fake reads. */
    static uint64_t unreadable[8] = {0x00100001ba55ed50, 48, (uint64_t)48 << 32};
    Link *link = state != NULL ? link_of(state) : NULL;
    if (link == NULL || link->result.text != NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    fake_append(&link->result, ".version 8.0\n.target sm_90\n");
    for (size_t i = 0; i < link->inputs.kernel_count; i++) {
        declare_kernel(&link->result, &link->inputs.kernels[i]);
    }
    for (size_t i = 0; i < link->inputs.variable_count; i++) {
        const FakeVariable *variable = &link->inputs.variables[i];
        if (variable->name[0] != '.') {
            fake_append(&link->result, ".global .b8 %s[%zu];\n", variable->name, variable->size);
        }
    }
    FAKE_GIVE(out, link->inputs.is_unreadable ? (void *)unreadable : link->result.text);
    FAKE_GIVE(size, link->inputs.is_unreadable ? sizeof unreadable : link->result.length + 1);
    return CUDA_SUCCESS;
}
