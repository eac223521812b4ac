#include "compilers.h"

#include "gpu_test.h"

cuh_NvrtcProgramHandle new_nvrtc_program(void)
{
    int (*create)(void **, const char *, const char *, int, void *, void *) =
        (__typeof__(create))optional_function("libnvrtc.so.13", "libnvrtc.so.12",
                                              "nvrtcCreateProgram");
    void *raw = NULL;
    cuh_NvrtcProgramHandle program;
    OK(create(&raw, gpu_kernels, "program", 0, NULL, NULL));
    OK(cuh_create_nvrtc_program_handle(&program, raw));
    return program;
}

cuh_NvvmProgramHandle new_nvvm_program(void)
{
    int (*create)(void **) =
        (__typeof__(create))optional_function("libnvvm.so.4", "libnvvm.so", "nvvmCreateProgram");
    void *raw = NULL;
    cuh_NvvmProgramHandle program;
    OK(create(&raw));
    OK(cuh_create_nvvm_program_handle(&program, raw));
    return program;
}

cuh_NvJitLinkHandle new_jit_linker(void)
{
    int (*create)(void **, uint32_t, const char **) = (__typeof__(create))optional_function(
        "libnvJitLink.so.13", "libnvJitLink.so.12", "nvJitLinkCreate");
    void *raw = NULL;
    cuh_NvJitLinkHandle linker;
    OK(create(&raw, 1, (const char *[]){"-arch=sm_90"}));
    OK(cuh_create_nvjitlink_handle(&linker, raw));
    return linker;
}
