/* The families of examples/extension, which took nothing but spec files. */
#include "gpu_test.h"

static void function_of_a_module_runs_after_the_module_handle_is_gone(void **state)
{
    (void)state;
    cuh_ModuleHandle module;
    cuh_FunctionHandle function;
    cuh_DevicePtrHandle result = new_int();
    OK(cuh_module_load_data(&module, primary, gpu_kernels, NULL));
    OK(cuh_module_get_function(&function, module, "store"));
    cuh_release(&module);
    void *arguments[] = {&result.raw, &(int){41}};
    OK(DRIVER(cuLaunchKernel)(cuh_as_cu(function), 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    assert_int_equal(gpu_read(cuh_as_cu(result)), 41);
    cuh_release(&function);
    cuh_release(&result);
}

static void module_is_dropped_during_a_capture(void **state)
{
    (void)state;
    cuh_ModuleHandle module;
    cuh_StreamHandle stream;
    CUgraph graph = NULL;
    OK(cuh_module_load_data(&module, primary, gpu_kernels, NULL));
    OK(cuh_create_stream_handle(&stream, primary, CU_STREAM_NON_BLOCKING, 0, NULL));
    OK(DRIVER(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    cuh_release(&module);
    OK(DRIVER(cuStreamEndCapture)(cuh_as_cu(stream), &graph));
    OK(DRIVER(cuGraphDestroy)(graph));
    cuh_release(&stream);
}

static void mapping_keeps_its_memory_and_its_addresses(void **state)
{
    (void)state;
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    size_t size = 0;
    OK(DRIVER(cuMemGetAllocationGranularity)(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));

    cuh_PhysicalMemoryHandle memory;
    cuh_AddressRangeHandle range;
    cuh_DevicePtrHandle mapping;
    OK(cuh_create_physical_memory(&memory, size, &properties));
    OK(cuh_reserve_address_range(&range, size, 0));
    OK(cuh_map_memory(&mapping, range, size, memory));
    cuh_release(&memory);
    cuh_release(&range);
    OK(cuh_set_memory_access(mapping, size, &access));
    gpu_run("store", cuh_as_cu(mapping), 43);
    assert_int_equal(gpu_read(cuh_as_cu(mapping)), 43);
    cuh_release(&mapping);
}

int main(void)
{
    gpu_require();
    const struct CMUnitTest tests[] = {
        GPU_TEST(function_of_a_module_runs_after_the_module_handle_is_gone),
        GPU_TEST(module_is_dropped_during_a_capture),
        GPU_TEST(mapping_keeps_its_memory_and_its_addresses),
    };
    return cmocka_run_group_tests_name("extension", tests, gpu_set_up, NULL) != 0;
}
