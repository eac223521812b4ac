/* Modules and libraries, and what is looked up in them. */
#include "kernels.h"

#include <stdlib.h>

/* For a variable whose image cannot be read. */
#define UNKNOWN_SIZE 4096

CUresult fake_load_image(FakeImage *image, const void *memory, const char *path)
{
    FakeText file = {0};
    if (memory == NULL && path == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    bool is_found = memory != NULL || fake_read_file(&file, path);
    FakeBytes bytes = memory != NULL ? fake_image_bytes(memory)
                                     : (FakeBytes){(unsigned char *)file.text, file.length};
    bool is_made_up =
        !fake_machine.stands_in && (fake_is_trusting() || !fake_looks_like_image(bytes));
    image->is_unreadable |= is_made_up;
    CUresult status = is_made_up ? CUDA_SUCCESS
                      : is_found ? fake_read_image(image, bytes)
                                 : CUDA_ERROR_FILE_NOT_FOUND;
    free(file.text);
    return status;
}

static void free_image(FakeObject *object)
{
    fake_clear_image(object->detail);
    fake_free_detail(object);
}

/* Gives null if the call has failed. */
static void *load(const FakeResource *resource, const void *out, const void *memory,
                  const char *path)
{
    FakeImage image = {0};
    fake_refuse(out != NULL ? fake_load_image(&image, memory, path) : CUDA_ERROR_INVALID_VALUE);
    FakeObject *object =
        (FakeObject *)fake_make((FakeMaking){resource, .in_context = resource == &resource_module});
    if (object != NULL) {
        *(FakeImage *)fake_detail(object, sizeof image, free_image) = image;
    } else {
        fake_clear_image(&image);
    }
    return object;
}

static CUresult load_module(CUmodule *out, const void *memory, const char *path)
{
    CUmodule module = load(&resource_module, out, memory, path);
    FAKE_GIVE(out, module);
    return CUDA_SUCCESS;
}

static CUresult load_library(CUlibrary *out, const void *memory, const char *path)
{
    CUlibrary library = load(&resource_library, out, memory, path);
    FAKE_GIVE(out, library);
    return CUDA_SUCCESS;
}

CUresult builtin_cuModuleLoad(CUmodule *out, const char *path)
{
    return load_module(out, NULL, path);
}

CUresult builtin_cuModuleLoadData(CUmodule *out, const void *image)
{
    return load_module(out, image, NULL);
}

CUresult builtin_cuModuleLoadFatBinary(CUmodule *out, const void *image)
{
    return load_module(out, image, NULL);
}

CUresult builtin_cuModuleLoadDataEx(CUmodule *out, const void *image, unsigned int count,
                                    CUjit_option *options, void **values)
{
    (void)count, (void)options, (void)values;
    return load_module(out, image, NULL);
}

CUresult builtin_cuLibraryLoadData(CUlibrary *out, const void *image, CUjit_option *jit_options,
                                   void **jit_values, unsigned int jit_count,
                                   CUlibraryOption *options, void **values, unsigned int count)
{
    (void)jit_options, (void)jit_values, (void)jit_count, (void)options, (void)values, (void)count;
    return load_library(out, image, NULL);
}

CUresult builtin_cuLibraryLoadFromFile(CUlibrary *out, const char *path, CUjit_option *jit_options,
                                       void **jit_values, unsigned int jit_count,
                                       CUlibraryOption *options, void **values, unsigned int count)
{
    (void)jit_options, (void)jit_values, (void)jit_count, (void)options, (void)values, (void)count;
    return load_library(out, NULL, path);
}

CUresult builtin_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    return FAKE_ANSWER(mode, CU_MODULE_LAZY_LOADING);
}

/* A library's module has the library's image. */
static const FakeImage *image_of(const FakeObject *owner)
{
    static const FakeImage of_a_test = {.is_unreadable = true};
    owner = owner->is_view ? fake_find(owner->draws_on) : owner;
    return owner != NULL && owner->detail != NULL ? owner->detail : &of_a_test;
}

static FakeFunctionDetail *describe_function(FakeObject *function, FakeObject *owner,
                                             const FakeKernel *kernel, const char *name)
{
    enum {
        HOPPER = 90,
        FEWEST_REGISTERS = 4
    };
    FakeFunctionDetail *detail =
        fake_detail(function, sizeof *detail + strlen(name) + 1, fake_free_detail);
    int shared = kernel != NULL ? (int)kernel->shared_bytes : 0;
    int architecture = owner != NULL ? image_of(owner)->architecture : 0;
    int *attributes = detail->attributes;
    detail->kernel = kernel;
    detail->owner = owner;
    memcpy(detail->name, name, strlen(name) + 1);
    attributes[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] =
        fake_device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    attributes[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = shared;
    attributes[CU_FUNC_ATTRIBUTE_NUM_REGS] =
        kernel != NULL && kernel->registers > 0 ? kernel->registers : FEWEST_REGISTERS;
    attributes[CU_FUNC_ATTRIBUTE_PTX_VERSION] = architecture > 0 ? architecture : HOPPER;
    attributes[CU_FUNC_ATTRIBUTE_BINARY_VERSION] = HOPPER;
    attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
        fake_device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) - shared;
    attributes[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = -1;
    return detail;
}

FakeFunctionDetail *fake_function_detail(CUfunction function)
{
    FakeObject *object = (FakeObject *)function;
    return object->detail != NULL ? object->detail : describe_function(object, NULL, NULL, "");
}

static CUresult find_function_in(void *out, const FakeResource *resource, FakeObject *owner,
                                 const char *name)
{
    if (out == NULL || owner == NULL || name == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeImage *image = image_of(owner);
    const FakeKernel *kernel = NULL;
    for (size_t i = 0; i < image->kernel_count; i++) {
        kernel = strcmp(image->kernels[i].name, name) == 0 ? &image->kernels[i] : kernel;
    }
    if (kernel == NULL && !image->is_unreadable) {
        return CUDA_ERROR_NOT_FOUND;
    }
    FakeObject *function = (FakeObject *)fake_lend(
        (FakeMaking){resource, .parents = {(uintptr_t)owner}, .key = FAKE_KEY_OF_TEXT(0, name)});
    if (function->detail == NULL) {
        describe_function(function, owner, kernel, name);
    }
    memcpy(out, &function, sizeof(void *));
    return CUDA_SUCCESS;
}

CUresult builtin_cuModuleGetFunction(CUfunction *out, CUmodule module, const char *name)
{
    return find_function_in(out, &resource_function, (FakeObject *)module, name);
}

CUresult builtin_cuLibraryGetKernel(CUkernel *out, CUlibrary library, const char *name)
{
    return find_function_in(out, &resource_kernel, (FakeObject *)library, name);
}

/* A kernel serves as its own function. */
CUresult builtin_cuKernelGetFunction(CUfunction *out, CUkernel kernel)
{
    return kernel != NULL ? FAKE_ANSWER(out, (CUfunction)kernel) : CUDA_ERROR_INVALID_HANDLE;
}

static FakeObject *owner_of(const void *function)
{
    return function != NULL ? fake_function_detail((CUfunction)function)->owner : NULL;
}

CUresult builtin_cuKernelGetLibrary(CUlibrary *out, CUkernel kernel)
{
    return owner_of(kernel) != NULL ? FAKE_ANSWER(out, (CUlibrary)owner_of(kernel))
                                    : fake_go_on_if(false);
}

CUresult builtin_cuLibraryGetModule(CUmodule *out, CUlibrary library)
{
    return library != NULL
               ? FAKE_ANSWER(out, (CUmodule)fake_lend((FakeMaking){
                                      &resource_module, .parents = {(uintptr_t)library}}))
               : CUDA_ERROR_INVALID_HANDLE;
}

CUresult builtin_cuFuncGetModule(CUmodule *out, CUfunction function)
{
    FakeObject *owner = owner_of(function);
    if (owner == NULL) {
        return fake_go_on_if(false);
    }
    return strcmp(owner->type, "CUlibrary") == 0 ? builtin_cuLibraryGetModule(out, (CUlibrary)owner)
                                                 : FAKE_ANSWER(out, (CUmodule)owner);
}

CUresult builtin_cuModuleGetFunctionCount(unsigned int *count, CUmodule module)
{
    return module != NULL
               ? FAKE_ANSWER(count, (unsigned)image_of((FakeObject *)module)->kernel_count)
               : CUDA_ERROR_INVALID_HANDLE;
}

CUresult builtin_cuLibraryGetKernelCount(unsigned int *count, CUlibrary library)
{
    return builtin_cuModuleGetFunctionCount(count, (CUmodule)library);
}

static CUresult list_functions(void **out, size_t count, const FakeResource *resource,
                               FakeObject *owner)
{
    if (out == NULL || owner == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeImage *image = image_of(owner);
    CUresult status = CUDA_SUCCESS;
    for (size_t i = 0; status == CUDA_SUCCESS && i < count && i < image->kernel_count; i++) {
        status = find_function_in(&out[i], resource, owner, image->kernels[i].name);
    }
    return status;
}

CUresult builtin_cuModuleEnumerateFunctions(CUfunction *out, unsigned int count, CUmodule module)
{
    return list_functions((void **)out, count, &resource_function, (FakeObject *)module);
}

CUresult builtin_cuLibraryEnumerateKernels(CUkernel *out, unsigned int count, CUlibrary library)
{
    return list_functions((void **)out, count, &resource_kernel, (FakeObject *)library);
}

/* A variable starts as zeros, whatever its image says. */
static CUresult find_variable(CUdeviceptr *out, size_t *bytes, FakeObject *owner, const char *name,
                              FakeSide side)
{
    if (owner == NULL || name == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeImage *image = image_of(owner);
    size_t size = image->is_unreadable ? UNKNOWN_SIZE : 0;
    for (size_t i = 0; i < image->variable_count; i++) {
        size = strcmp(image->variables[i].name, name) == 0 ? image->variables[i].size : size;
    }
    if (size == 0) {
        return CUDA_ERROR_NOT_FOUND;
    }
    FakeObject *variable =
        (FakeObject *)fake_view("CUdeviceptr", owner->is_view ? owner->draws_on : (uintptr_t)owner,
                                FAKE_KEY_OF_TEXT(0, name));
    if (variable->region == NULL) {
        variable->size = size;
        fake_give_memory(variable, &(FakeMemory){.side = side});
    }
    FAKE_GIVE(out, variable->value);
    FAKE_GIVE(bytes, size);
    return CUDA_SUCCESS;
}

CUresult builtin_cuModuleGetGlobal(CUdeviceptr *out, size_t *bytes, CUmodule module,
                                   const char *name)
{
    return find_variable(out, bytes, (FakeObject *)module, name, FAKE_DEVICE_MEMORY);
}

CUresult builtin_cuLibraryGetGlobal(CUdeviceptr *out, size_t *bytes, CUlibrary library,
                                    const char *name)
{
    return find_variable(out, bytes, (FakeObject *)library, name, FAKE_DEVICE_MEMORY);
}

CUresult builtin_cuLibraryGetManaged(CUdeviceptr *out, size_t *bytes, CUlibrary library,
                                     const char *name)
{
    return find_variable(out, bytes, (FakeObject *)library, name, FAKE_MANAGED_MEMORY);
}
