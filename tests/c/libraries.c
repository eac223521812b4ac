/* An object of a compiler library goes back to the copy of that library that made it. */
#include "processes.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Both copies have NVRTC's soname. The second has a file name like one that a wheel carries. */
static void *load_copy(const char *file)
{
    void *copy = dlopen(beside_program(file), RTLD_NOW);
    assert_non_null(copy);
    return copy;
}

static void *new_program(void *copy)
{
    void *program = NULL;
    OK(((int (*)(void **))(uintptr_t)dlsym(copy, "nvrtcCreateProgram"))(&program));
    return program;
}

static int live_programs(void *copy)
{
    return *(int *)dlsym(copy, "live_programs");
}

static void start(void)
{
    cuh_Host host = recording_host();
    OK(cuh_set_host(&host));
    hides_global_symbols = true;
    setenv("CUHANDLE_DRIVER", "/no/such/driver.so", 1);
}

PROCESS_TEST(copy_that_is_loaded_later_gets_no_earlier_program, "")
{
    start();
    void *maker = load_copy("libnvrtc-second.so");
    cuh_NvrtcProgramHandle program;
    OK(cuh_create_nvrtc_program_handle(&program, new_program(maker)));
    load_copy("libnvrtc-first.so");
    cuh_release(&program);
    assert_int_equal(live_programs(maker), 0);
    assert_int_equal(recording.report_count, 0);
}

PROCESS_TEST(program_of_one_of_two_copies_is_leaked_with_a_report, "")
{
    start();
    load_copy("libnvrtc-first.so");
    void *maker = load_copy("libnvrtc-second.so");
    cuh_NvrtcProgramHandle program;
    OK(cuh_create_nvrtc_program_handle(&program, new_program(maker)));
    cuh_release(&program);
    assert_int_equal(live_programs(maker), 1);
    take_report(CUDA_SUCCESS, "several copies");
}

PROCESS_TEST(caller_says_which_copy_made_each_program, "")
{
    start();
    void *copies[] = {load_copy("libnvrtc-first.so"), load_copy("libnvrtc-second.so")};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        cuh_NvrtcProgramHandle program;
        void *destroy = dlsym(copies[i], "nvrtcDestroyProgram");
        OK(cuh_create_nvrtc_program_handle_with_destroy(&program, new_program(copies[i]), destroy));
        cuh_release(&program);
        assert_int_equal(live_programs(copies[i]), 0);
    }
    assert_int_equal(recording.report_count, 0);
}

PROCESS_TEST(missing_library_is_reported_and_never_loaded, "")
{
    start();
    long allocations = allocations_live();
    cuh_NvrtcProgramHandle program;
    OK(cuh_create_nvrtc_program_handle(&program, (void *)0xabc0));
    cuh_release(&program);
    take_report(CUDA_SUCCESS, "nvrtcDestroyProgram(0xabc0) was skipped");
    assert_int_equal(allocations_live(), allocations + 1); /* A leak keeps its box. */
    assert_null(dlopen("libnvrtc.so.13", RTLD_LAZY | RTLD_NOLOAD));
}
