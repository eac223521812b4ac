/* A DLL that uses the layer from DllMain, as a C++ library's static objects would. */
#include <fake.h>
#include <stdio.h>
#include <windows.h>

static cuh_StreamHandle kept;

__declspec(dllexport) void keep(cuh_StreamHandle stream)
{
    kept = stream;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)self, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        printf("at load: %s\n", cuh_error_name(cuh_init()));
    } else if (reason == DLL_THREAD_DETACH) {
        cuh_release(&kept); /* as the destructor of a thread_local does */
    } else if (reason == DLL_PROCESS_DETACH) {
        size_t before = fake_call_count(NULL);
        cuh_release(&kept);
        printf("at unload: %zu driver calls\n", fake_call_count(NULL) - before);
    }
    fflush(stdout);
    return TRUE;
}
