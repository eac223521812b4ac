#include "compilers.h"

#include "kernels.h"

cuh_NvrtcProgramHandle new_nvrtc_program(void)
{
    int (*create)(void **, const char *, const char *, int, void *, void *) =
        (__typeof__(create))optional_function("libnvrtc.so.13", "libnvrtc.so.12",
                                              "nvrtcCreateProgram");
    void *raw = NULL;
    cuh_NvrtcProgramHandle program;
    assert_int_equal(create(&raw, gpu_kernels, "program", 0, NULL, NULL), 0);
    MUST(cuh_create_nvrtc_program_handle(&program, raw));
    return program;
}

cuh_NvvmProgramHandle new_nvvm_program(void)
{
    int (*create)(void **) =
        (__typeof__(create))optional_function("libnvvm.so.4", "libnvvm.so", "nvvmCreateProgram");
    void *raw = NULL;
    cuh_NvvmProgramHandle program;
    assert_int_equal(create(&raw), 0);
    MUST(cuh_create_nvvm_program_handle(&program, raw));
    return program;
}

cuh_NvJitLinkHandle new_jit_linker(void)
{
    int (*create)(void **, uint32_t, const char **) = (__typeof__(create))optional_function(
        "libnvJitLink.so.13", "libnvJitLink.so.12", "nvJitLinkCreate");
    void *raw = NULL;
    cuh_NvJitLinkHandle linker;
    assert_int_equal(create(&raw, 1, (const char *[]){"-arch=sm_90"}), 0);
    MUST(cuh_create_nvjitlink_handle(&linker, raw));
    return linker;
}
