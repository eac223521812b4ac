/*
 * Adopts and releases a program of the DLL that its last argument names, and prints how many are
 * left. With a further argument it also loads a copy from a folder that has a Chinese name.
 */
#include <cuhandle.h>
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv)
{
    HMODULE nvrtc = LoadLibraryA(argv[argc - 1]);
    const int *live_programs = (const int *)(uintptr_t)GetProcAddress(nvrtc, "live_programs");
    if (argc > 2) {
        LoadLibraryW(L"\u5e93\\nvrtc64_130_0.dll");
    }
    void *raw = NULL;
    cuh_NvrtcProgramHandle program;
    ((int (*)(void **))(uintptr_t)GetProcAddress(nvrtc, "nvrtcCreateProgram"))(&raw);
    CUresult status = cuh_create_nvrtc_program_handle(&program, raw);
    cuh_release(&program);
    printf("%d\n", *live_programs);
    return status;
}
