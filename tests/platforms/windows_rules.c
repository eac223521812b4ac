/* Tries the rule of Windows that its argument names, and prints what it sees. */
#include <fake.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define FUNCTION(type, library, name) ((type)(void (*)(void))GetProcAddress(library, name))

static void must(CUresult status)
{
    if (status != CUDA_SUCCESS) {
        exit((int)status);
    }
}

static HMODULE load_plugin_with_a_stream(void)
{
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    HMODULE plugin = LoadLibraryA("plugin.dll");
    must(cuh_get_primary_context(&context, 0));
    must(cuh_create_stream_handle(&stream, context, 0, 0, NULL));
    cuh_release(&context);
    FUNCTION(void (*)(cuh_StreamHandle), plugin, "keep")(stream);
    return plugin;
}

static DWORD WINAPI use_primary_context(void *unused)
{
    (void)unused;
    cuh_ContextHandle context;
    must(cuh_get_primary_context(&context, 0));
    cuh_release(&context);
    printf("%zu\n", fake_live_objects());
    return 0;
}

static DWORD WINAPI do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

static DWORD WINAPI delete_fiber(void *fiber)
{
    use_primary_context(NULL);
    DeleteFiber(fiber);
    printf("%zu\n", fake_call_count("cuDevicePrimaryCtxRelease"));
    return 0;
}

static void WINAPI use_context_and_return(void *home)
{
    use_primary_context(NULL);
    SwitchToFiber(home);
}

static void run_thread(LPTHREAD_START_ROUTINE function, void *argument)
{
    WaitForSingleObject(CreateThread(NULL, 0, function, argument, 0, NULL), INFINITE);
}

int main(int argc, char **argv)
{
    (void)argc;
    if (strcmp(argv[1], "load") == 0) {
        cuh_DriverInfo info = {.size = sizeof info};
        puts(cuh_driver_info(&info) == CUDA_SUCCESS ? info.path : info.failure);
        return 0;
    }
    fake_install();
    must(cuh_init());
    if (strcmp(argv[1], "plugin") == 0) {
        FreeLibrary(load_plugin_with_a_stream());
        load_plugin_with_a_stream();
    } else if (strcmp(argv[1], "exit") == 0) {
        load_plugin_with_a_stream();
        run_thread(do_nothing, NULL);
        printf("%zu alive, ", fake_live_objects());
        cuh_retry_deferred_cleanup();
        printf("and %zu after a retry\n", fake_live_objects());
    } else if (strcmp(argv[1], "fiber") == 0) {
        void *fiber = CreateFiber(0, use_context_and_return, ConvertThreadToFiber(NULL));
        SwitchToFiber(fiber);
        run_thread(delete_fiber, fiber);
        printf("%zu\n", fake_live_objects());
    } else {
        run_thread(use_primary_context, NULL);
        printf("%zu\n", fake_live_objects());
    }
    return 0;
}
