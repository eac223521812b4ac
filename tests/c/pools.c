/* Who may use a pool, and who owns one that was imported twice. */
#include "support.h"

#define DESCRIPTOR CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

static void grant(cuh_MemoryPoolHandle pool, int device)
{
    CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    access.location.id = device;
    OK(cuMemPoolSetAccess(pool.raw, &access, 1));
}

static bool has_access(cuh_MemoryPoolHandle pool, int device)
{
    CUmemLocation location = {.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    location.id = device;
    OK(cuMemPoolGetAccess(&flags, pool.raw, &location));
    return flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

TEST(releasing_a_pool_and_its_memory_spares_the_work_that_uses_them)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory;
    grant(pool, 0);
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, stream));
    fake_start_work(stream.raw, memory.raw);
    cuh_release(&pool);
    cuh_release(&memory);
    OK(cuh_context_synchronize(context, NULL));
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(new_pool_inherits_no_access_from_one_at_the_same_address)
{
    cuh_MemoryPoolHandle old = new_pool();
    CUmemoryPool address = old.raw;
    grant(old, 3);
    cuh_release(&old);
    fake_begin_capture();
    cuh_MemoryPoolHandle pool = new_pool();
    assert_true(fake_end_capture());
    assert_ptr_equal(pool.raw, address);
    assert_false(has_access(pool, 3));
    cuh_release(&pool);
}

static unsigned revoked_devices;

static CUresult note_revocation(const FakeCall *call)
{
    if (strcmp(call->name, "cuMemPoolSetAccess") != 0) {
        return CUDA_SUCCESS;
    }
    const CUmemAccessDesc *access = (const CUmemAccessDesc *)call->arguments[1];
    assert_int_equal(call->arguments[2], 1);
    assert_int_equal(access->flags, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    assert_int_equal(access->location.type, CU_MEM_LOCATION_TYPE_DEVICE);
    revoked_devices |= 1U << access->location.id;
    return CUDA_ERROR_INVALID_DEVICE;
}

TEST(new_pool_revokes_the_access_that_it_shows_but_its_own_and_ignores_refusals)
{
    cuh_MemoryPoolHandle pool;
    CUmemPoolProps props = {0};
    props.location.id = 2;
    pool = new_pool();
    for (int device = 0; device < FAKE_DEVICE_COUNT; device++) {
        if (device != 5) {
            grant(pool, device);
        }
    }
    cuh_release(&pool);
    fake_intercept(note_revocation, NULL);
    for (int is_on_device = 0; is_on_device < 2; is_on_device++) {
        props.location.type =
            is_on_device ? CU_MEM_LOCATION_TYPE_DEVICE : CU_MEM_LOCATION_TYPE_INVALID;
        revoked_devices = 0;
        OK(cuh_create_mempool_handle(&pool, &props));
        assert_int_equal(revoked_devices, is_on_device ? 0xdb : 0xdf);
        cuh_release(&pool);
    }
}

TEST(imports_of_one_pool_share_an_owner_that_destroys_once_for_each)
{
    cuh_MemoryPoolHandle first, second, other;
    cuh_DevicePtrHandle memory;
    OK(cuh_create_mempool_handle_ipc(&first, 7, DESCRIPTOR));
    assert_int_equal(argument_of("cuMemPoolImportFromShareableHandle", 1), 7);
    assert_int_equal(argument_of("cuMemPoolImportFromShareableHandle", 3), 0);
    OK(cuh_create_mempool_handle_ipc(&second, 7, DESCRIPTOR));
    OK(cuh_create_mempool_handle_ipc(&other, 8, DESCRIPTOR));
    grant(second, 0);
    enter_foreign_context();
    OK(cuh_deviceptr_import_ipc(&memory, second, &(CUmemPoolPtrExportData){0},
                                EMPTY(StreamHandle)));
    calls();
    cuh_release(&first);
    ASSERT_CALLS("");
    assert_true(has_access(second, 0));
    cuh_release(&second);
    calls();
    cuh_release(&memory);
    ASSERT_CALLS("StreamIsCapturing ~ MemFreeAsync ~ ~ MemPoolDestroy ~ ~ MemPoolDestroy ~");
    assert_true(fake_is_alive((uintptr_t)other.raw));
    cuh_release(&other);
}
