/* Pools, pointers and the streams that they are freed on. */
#include "runtime/table.h"
#include "support.h"

TEST(device_pool_is_borrowed_and_never_cached)
{
    cuh_MemoryPoolHandle pool;
    OK(cuh_get_device_mempool(&pool, 3));
    OK(cuh_get_device_mempool(&pool, 3));
    ASSERT_BORROWED(pool);
    ASSERT_CALLS("DeviceGetMemPool DeviceGetMemPool");
}

TEST(allocation_keeps_its_pool_and_is_freed_on_the_latest_stream)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle first = new_stream(context);
    cuh_StreamHandle second = new_stream(context);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle pointer;
    OK(cuh_deviceptr_alloc_from_pool(&pointer, 48, pool, first));
    assert_int_equal(argument_of("cuMemAllocFromPoolAsync", 1), 48);
    assert_int_equal(argument_of("cuMemAllocFromPoolAsync", 3), (uintptr_t)first.raw);
    calls();
    cuh_release(&first);
    cuh_release(&pool);
    cuh_release(&context);
    ASSERT_CALLS("");
    OK(cuh_set_deallocation_stream(pointer, second));
    ASSERT_CALLS("StreamDestroy");
    ASSERT_SAME(cuh_deallocation_stream(pointer), second);
    uintptr_t raw = (uintptr_t)second.raw;
    cuh_release(&second);
    cuh_release(&pointer);
    assert_int_equal(argument_of("cuMemFreeAsync", 1), raw);
    assert_non_null(strstr(calls(), "MemPoolDestroy ~ StreamDestroy DevicePrimaryCtxRelease"));
}

TEST(default_token_is_bound_to_the_current_context_and_freed_there)
{
    const CUstream tokens[] = {NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    cuh_ContextHandle context = new_context(0);
    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        cuh_StreamHandle token = cuh_create_stream_handle_ref(tokens[i]);
        cuh_DevicePtrHandle pointer;
        calls();
        assert_int_equal(cuh_deviceptr_alloc_async(&pointer, 1, token), CUDA_ERROR_INVALID_CONTEXT);
        ASSERT_CALLS("CtxGetCurrent");

        fake_set_current_context(context.raw);
        OK(cuh_deviceptr_alloc_async(&pointer, 1, token));
        ASSERT_CALLS("CtxGetCurrent StreamIsCapturing MemAllocAsync");
        fake_set_current_context(NULL);
        cuh_StreamHandle bound = cuh_deallocation_stream(pointer);
        assert_ptr_equal(bound.raw, tokens[i]);
        ASSERT_SAME(cuh_get_stream_context(bound), context);

        assert_int_equal(cuh_set_deallocation_stream(pointer, token), CUDA_ERROR_INVALID_CONTEXT);
        OK(cuh_set_deallocation_stream(pointer, bound));
        ASSERT_SAME(cuh_deallocation_stream(pointer), bound);
        cuh_release(&bound);
        calls();
        cuh_release(&pointer);
        ASSERT_CALLS(
            "CtxGetCurrent CtxSetCurrent StreamIsCapturing ~ MemFreeAsync ~ CtxSetCurrent");
        assert_int_equal(argument_of("cuMemFreeAsync", 1), (uintptr_t)tokens[i]);
    }
    cuh_release(&context);
}

TEST(empty_stream_is_stored_as_it_is_and_a_borrowed_pointer_stores_none)
{
    cuh_DevicePtrHandle pointer;
    enter_foreign_context();
    OK(cuh_deviceptr_alloc_async(&pointer, 1, EMPTY(StreamHandle)));
    ASSERT_SAME(cuh_deallocation_stream(pointer), EMPTY(StreamHandle));
    cuh_release(&pointer);
    ASSERT_CALLS("StreamIsCapturing MemAllocAsync StreamIsCapturing ~ MemFreeAsync ~");
    pointer = cuh_deviceptr_create_ref(0);
    OK(cuh_set_deallocation_stream(pointer, cuh_get_legacy_stream()));
    ASSERT_SAME(cuh_deallocation_stream(pointer), EMPTY(StreamHandle));
}

static void release_pointer(void *pointer)
{
    cuh_release((cuh_DevicePtrHandle *)pointer);
}

TEST(memory_of_another_threads_stream_is_freed_behind_that_threads_work)
{
    cuh_ContextHandle context = new_context(0);
    cuh_DevicePtrHandle pointer;
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_async(&pointer, 1, cuh_get_per_thread_stream()));
    fake_start_work(CU_STREAM_PER_THREAD, pointer.raw);
    on_another_thread(release_pointer, &pointer);
    OK(cuCtxSynchronize());
    OK(cuh_deviceptr_alloc_async(&pointer, 1, cuh_get_legacy_stream()));
    on_another_thread(release_pointer, &pointer);
    cuh_release(&context);
}

TEST(mapping_is_unmapped_before_its_resource_is_unregistered)
{
    cuh_GraphicsResourceHandle resource;
    cuh_DevicePtrHandle mapping;
    enter_foreign_context();
    OK(cuh_create_graphics_resource_handle(&resource,
                                           (CUgraphicsResource)fake_new("CUgraphicsResource")));
    OK(cuh_deviceptr_create_mapped_graphics(&mapping, 64, resource, EMPTY(StreamHandle)));
    cuh_release(&resource);
    ASSERT_CALLS("CtxGetCurrent");
    cuh_release(&mapping);
    ASSERT_CALLS("StreamIsCapturing ~ GraphicsUnmapResources ~ ~ GraphicsUnregisterResource ~");
    assert_int_equal(argument_of("cuGraphicsUnmapResources", 0), 1);
}

static struct Given {
    int calls;
    int holds;
    CUdeviceptr ptr;
    size_t size;
    CUstream stream;
    CUcontext context;
} given;

static void deallocate(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    assert_true(host_lock_is_held);
    given = (struct Given){given.calls + 1, *(int *)owner,         ptr, size,
                           stream.raw,      fake_current_context()};
}

TEST(memory_resource_gets_the_callback_that_it_was_made_with_in_the_bound_context)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle bound;
    cuh_DevicePtrHandle pointers[4];
    given = (struct Given){0};
    OK(cuh_create_context_bound_legacy_stream(&bound, context));
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        cuh_register_mr_dealloc_callback(i > 0 ? deallocate : NULL);
        OK(cuh_deviceptr_create_with_mr(&pointers[i], 64, 32, &holds));
        OK(cuh_set_deallocation_stream(pointers[i], bound));
    }
    cuh_release(&pointers[0]);
    assert_true(given.calls == 0 && holds == 3);

    cuh_register_mr_dealloc_callback(NULL);
    cuh_release(&pointers[1]);
    assert_true(given.calls == 1 && given.holds == 3 && holds == 2);
    assert_true(given.ptr == 64 && given.size == 32);
    assert_true(given.stream == CU_STREAM_LEGACY && given.context == context.raw);

    fake_fail_function("cuCtxSetCurrent", CUDA_ERROR_UNKNOWN);
    cuh_release(&pointers[2]);
    take_report(CUDA_ERROR_UNKNOWN, "leaked");
    assert_true(given.calls == 1 && holds == 1);

    recording.is_gone = true;
    cuh_release(&pointers[3]);
    assert_true(given.calls == 1 && holds == 1);
    recording.is_gone = false;
    cuh_release(&bound);
    cuh_release(&context);
}

TEST(deallocator_stays_with_its_handle_and_runs_in_the_bound_context)
{
    int holds = 0;
    cuh_DevicePtrHandle pointer;
    given = (struct Given){0};
    OK(cuh_deviceptr_create_with_deallocator(&pointer, 64, 32, &holds, deallocate));
    cuh_ContextHandle context = new_context(0);
    fake_set_current_context(context.raw);
    allocations_intercept(always);
    assert_int_equal(cuh_set_deallocation_stream(pointer, cuh_get_legacy_stream()),
                     CUDA_ERROR_OUT_OF_MEMORY);
    allocations_intercept(NULL);
    OK(cuh_set_deallocation_stream(pointer, cuh_get_legacy_stream()));
    fake_set_current_context(NULL);
    cuh_release(&pointer);
    assert_true(given.calls == 1 && given.holds == 1 && holds == 0 && given.context == context.raw);
    cuh_release(&context);
}

TEST(one_export_has_one_import_whatever_pool_and_stream_come_later)
{
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle first, second, other;
    CUmemPoolPtrExportData data = {0};
    enter_foreign_context();
    calls();
    OK(cuh_deviceptr_import_ipc(&first, pool, &data, EMPTY(StreamHandle)));
    OK(cuh_deviceptr_import_ipc(&second, cuh_create_mempool_handle_ref(NULL), &data,
                                cuh_get_legacy_stream()));
    ASSERT_CALLS("MemPoolImportPointer");
    assert_true(first.box == second.box && first.raw == second.raw && fake_is_alive(first.raw));
    data.reserved[sizeof data.reserved - 1] = 1;
    OK(cuh_deviceptr_import_ipc(&other, pool, &data, EMPTY(StreamHandle)));
    assert_ptr_not_equal(other.box, first.box);
    cuh_release(&pool);
    cuh_release(&first);
    ASSERT_CALLS("MemPoolImportPointer");
    cuh_release(&second);
    ASSERT_CALLS("StreamIsCapturing ~ MemFreeAsync ~");
    cuh_release(&other);
}

/* The last word undoes what the one before it adds to the digest. */
static CUmemPoolPtrExportData colliding_export(uintptr_t seed)
{
    uintptr_t words[8] = {[6] = seed, [7] = cuh_hash(seed)};
    CUmemPoolPtrExportData data;
    memcpy(&data, words, sizeof data);
    return data;
}

TEST(exports_with_one_digest_stay_apart_in_any_order_of_release)
{
    cuh_MemoryPoolHandle pool = new_pool();
    enter_foreign_context();
    for (uintptr_t first = 0; first < 3; first++) {
        cuh_retry_deferred_cleanup();
        cuh_DevicePtrHandle imports[3], found;
        for (uintptr_t i = 0; i < 3; i++) {
            CUmemPoolPtrExportData data = colliding_export(i);
            OK(cuh_deviceptr_import_ipc(&imports[i], pool, &data, EMPTY(StreamHandle)));
        }
        assert_int_equal(fake_live_objects(), 4);
        for (uintptr_t i = first; i < first + 3; i++) {
            CUmemPoolPtrExportData data = colliding_export(i % 3);
            OK(cuh_deviceptr_import_ipc(&found, pool, &data, EMPTY(StreamHandle)));
            assert_ptr_equal(found.box, imports[i % 3].box);
            cuh_release(&found);
            cuh_release(&imports[i % 3]);
        }
    }
    cuh_release(&pool);
}

TEST(every_counted_pointer_lets_go_of_a_stream_that_was_set_later)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_DevicePtrHandle pointers[3];
    pointers[0] = new_host_memory(context);
    OK(cuh_deviceptr_create_with_owner(&pointers[1], 64, &holds));
    OK(cuh_deviceptr_create_with_deallocator(&pointers[2], 64, 1, &holds, deallocate));
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        cuh_StreamHandle stream = new_stream(context);
        OK(cuh_set_deallocation_stream(pointers[i], stream));
        cuh_release(&stream);
        assert_int_equal(fake_call_count("cuStreamDestroy"), i);
        cuh_release(&pointers[i]);
        assert_int_equal(fake_call_count("cuStreamDestroy"), i + 1);
    }
    cuh_release(&context);
}

TEST(mapping_must_lie_within_its_range)
{
    const size_t piece = (size_t)2 << 20;
    CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle memory;
    cuh_DevicePtrHandle mapping;
    OK(cuh_reserve_address_range(&range, 2 * piece, 0, 0));
    OK(cuh_create_physical_memory(&memory, piece, &(CUmemAllocationProp){0}));

    const size_t outside[] = {piece + 1, 2 * piece, SIZE_MAX - piece + 1};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_int_equal(
            cuh_map_memory(&mapping, range, outside[i], piece, memory, &access, 1, stream),
            CUDA_ERROR_INVALID_VALUE);
    }
    assert_int_equal(fake_call_count("cuMemMap"), 0);
    OK(cuh_map_memory(&mapping, range, piece, piece, memory, &access, 1, stream));
    assert_int_equal(mapping.raw, range.raw + piece);
    cuh_release(&range);
    cuh_release(&memory);
    cuh_release(&stream);
    cuh_release(&context);
    cuh_release(&mapping);
}
