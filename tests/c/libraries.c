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

static CUresult create_program(cuh_NvrtcProgramHandle *program)
{
    return cuh_create_nvrtc_program(program, "", "empty.cu", 0, NULL, NULL, NULL);
}

PROCESS_TEST(factory_of_a_library_that_cannot_be_loaded_says_so_once, "")
{
    cuh_NvrtcProgramHandle program;
    cuh_NvJitLinkHandle link;
    start();
    hides_the_compilers = true;
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(create_program(&program), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
        assert_int_equal(cuh_create_nvjitlink(&link, 1, (const char *[]){"-lto"}, NULL),
                         CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    }
    assert_int_equal(recording.report_count, 2);
    take_report(CUDA_SUCCESS, "no copy is loaded");
}

PROCESS_TEST(factory_waits_for_a_choice_between_two_copies_and_that_is_final, "")
{
    cuh_NvrtcProgramHandle program;
    start();
    void *first = load_copy("libnvrtc-first.so");
    void *second = load_copy("libnvrtc-second.so");
    void *of_second = dlsym(second, "nvrtcCreateProgram");
    assert_int_equal(create_program(&program), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    take_report(CUDA_SUCCESS, "call choose_library_copy first");

    long allocations = allocations_live();
    assert_int_equal(cuh_choose_library_copy(dlsym(first, "abort")), CUDA_ERROR_INVALID_VALUE);
    fail_allocation(1);
    assert_int_equal(cuh_choose_library_copy(of_second), CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuh_choose_library_copy(of_second));
    assert_int_equal(allocations_live(), allocations);
    assert_int_equal(cuh_choose_library_copy(dlsym(first, "nvrtcCreateProgram")),
                     CUDA_ERROR_NOT_PERMITTED);

    OK(create_program(&program));
    assert_true(live_programs(first) == 0 && live_programs(second) == 1);
    cuh_release(&program);
    assert_int_equal(live_programs(second), 0);
}

#define ASSERT_LEAKS_WITH_A_REPORT(type, function, destroy)                                        \
    do {                                                                                           \
        cuh_##type handle;                                                                         \
        OK(cuh_##function(&handle, (void *)0xabc0));                                               \
        cuh_release(&handle);                                                                      \
        take_report(CUDA_SUCCESS, destroy "(0xabc0) was skipped");                                 \
    } while (0)

PROCESS_TEST(other_missing_compiler_libraries_are_reported_too, "")
{
    start();
    ASSERT_LEAKS_WITH_A_REPORT(NvvmProgramHandle, create_nvvm_program_handle, "nvvmDestroyProgram");
    ASSERT_LEAKS_WITH_A_REPORT(NvJitLinkHandle, create_nvjitlink_handle, "nvJitLinkDestroy");
}
