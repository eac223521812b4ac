/* Each race is forced, by holding one thread inside the driver or at the host's lock. */
#include "runtime/graph.h"
#include "threads.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

static void release_stream(void *stream)
{
    host_lock();
    cuh_release((cuh_StreamHandle *)stream);
    host_unlock();
}

TEST(lookup_never_revives_a_stream_in_its_last_release)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    CUstream raw = stream.raw;
    Worker releaser;
    worker_start_until(&releaser, release_stream, &stream, "cuStreamDestroy", false);
    ASSERT_BORROWED(cuh_create_stream_handle_ref(raw));
    open_gate();
    worker_join(&releaser);
    cuh_release(&context);
}

static cuh_Shard *shard_of(CUstream raw)
{
    return cuh_registry_shard(&cuh_StreamHandle_registry, (uintptr_t)raw);
}

TEST(lookup_that_gets_in_before_a_sole_owners_release_keeps_the_stream)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_StreamHandle found = stream;
    Worker releaser;
    cuh_mutex_lock(&shard_of(found.raw)->lock);
    worker_start(&releaser, release_stream, &stream);
    assert_true(worker_is_stuck(&releaser));
    assert_true(cuh_box_try_retain(found.box));
    cuh_mutex_unlock(&shard_of(found.raw)->lock);
    worker_join(&releaser);
    assert_true(fake_is_alive((uintptr_t)found.raw));
    ASSERT_SAME(cuh_create_stream_handle_ref(found.raw), found);
    cuh_release(&found);
    cuh_release(&context);
}

TEST(dying_stream_leaves_the_successor_at_its_address_registered)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle dying = new_stream(context);
    CUstream raw = dying.raw;
    Worker releaser;
    worker_start_until(&releaser, release_stream, &dying, "cuStreamDestroy", true);
    cuh_StreamHandle successor = new_stream(context);
    assert_ptr_equal(successor.raw, raw);
    open_gate();
    worker_join(&releaser);
    ASSERT_SAME(cuh_create_stream_handle_ref(raw), successor);
    cuh_release(&successor);
    cuh_release(&context);
}

typedef struct Import {
    cuh_MemoryPoolHandle pool;
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle pointer;
} Import;

static const CUmemPoolPtrExportData export_data;

static Import new_import(void)
{
    cuh_ContextHandle context = new_context(0);
    Import job = {.pool = new_pool(), .stream = new_stream(context)};
    cuh_release(&context);
    return job;
}

static void import(void *data)
{
    Import *job = data;
    REQUIRE(cuh_deviceptr_import_ipc(&job->pointer, job->pool, &export_data, job->stream) ==
            CUDA_SUCCESS);
}

static void release_import(void *data)
{
    cuh_release(&((Import *)data)->pointer);
}

TEST(import_waits_for_a_free_that_is_inside_the_driver)
{
    Import old = new_import();
    Import new = old;
    Worker releaser, importer;
    import(&old);
    worker_start_until(&releaser, release_import, &old, "cuMemFreeAsync", false);
    worker_start(&importer, import, &new);
    assert_true(worker_is_stuck(&importer));
    open_gate();
    worker_join(&releaser);
    worker_join(&importer);
    assert_true(fake_is_alive(new.pointer.raw));
    cuh_release(&new.pointer);
    cuh_release(&new.pool);
    cuh_release(&new.stream);
}

TEST(import_waits_for_a_release_that_has_not_reached_the_lock)
{
    Import old = new_import();
    Import new = old;
    Worker importer;
    import(&old);
    __atomic_store_n(&old.pointer.box->references, 0, __ATOMIC_RELAXED);
    worker_start(&importer, import, &new);
    assert_true(worker_is_stuck(&importer));
    assert_int_equal(fake_call_count("cuMemPoolImportPointer"), 1);

    cuh_box_end(old.pointer.box);
    worker_join(&importer);
    assert_true(fake_is_alive(new.pointer.raw));
    cuh_release(&new.pointer);
    cuh_release(&new.pool);
    cuh_release(&new.stream);
}

static void import_pool(void *pool)
{
    REQUIRE(cuh_create_mempool_handle_ipc(pool, 7, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) ==
            CUDA_SUCCESS);
}

static void release_pool(void *pool)
{
    cuh_release((cuh_MemoryPoolHandle *)pool);
}

TEST(import_of_a_pool_waits_for_the_release_of_its_earlier_import)
{
    cuh_MemoryPoolHandle old, new;
    Worker releaser, importer;
    import_pool(&old);
    worker_start_until(&releaser, release_pool, &old, "cuMemPoolDestroy", false);
    worker_start(&importer, import_pool, &new);
    assert_true(worker_is_stuck(&importer));
    open_gate();
    worker_join(&releaser);
    worker_join(&importer);
    assert_true(fake_is_alive((uintptr_t) new.raw));
    cuh_release(&new);
}

static CUcontext importers_context;

static void import_on_the_legacy_stream(void *data)
{
    fake_set_current_context(importers_context);
    ((Import *)data)->stream = cuh_get_legacy_stream();
    import(data);
}

TEST(two_first_imports_share_one_mapping)
{
    cuh_ContextHandle context = new_context(0);
    Import slow = {.pool = new_pool(), .stream = new_stream(context)};
    Import fast = slow;
    Worker importer;
    importers_context = context.raw;
    worker_start_until(&importer, import_on_the_legacy_stream, &slow, "cuCtxGetCurrent", true);
    import(&fast);
    open_gate();
    worker_join(&importer);
    assert_ptr_equal(slow.pointer.box, fast.pointer.box);
    cuh_release(&slow.pointer);
    cuh_release(&fast.pointer);
    cuh_release(&fast.pool);
    cuh_release(&fast.stream);
    cuh_release(&context);
}

static Import *reentering;

static void import_from_the_hook(void)
{
    on_report = NULL;
    import(reentering);
}

static void release_with_the_host_lock(void *data)
{
    host_lock();
    release_import(data);
    host_unlock();
}

static void import_with_the_host_lock(void *data)
{
    host_lock();
    import(data);
    host_unlock();
}

/* The classic inversion: one has the layer's lock and must report, the other the host's. */
TEST(host_lock_and_layer_lock_never_wait_on_each_other)
{
    Import old = new_import();
    Import new = old;
    Import from_hook = old;
    Worker releaser, importer;
    import(&old);
    reentering = &from_hook;
    on_report = import_from_the_hook;
    fake_fail_function("cuThreadExchangeStreamCaptureMode", CUDA_ERROR_UNKNOWN);
    worker_start_until(&releaser, release_with_the_host_lock, &old, "cuMemFreeAsync", false);
    worker_start(&importer, import_with_the_host_lock, &new);
    assert_true(worker_is_stuck(&importer));
    host_lock();
    host_unlock();
    open_gate();
    worker_join(&releaser);
    worker_join(&importer);
    assert_int_equal(report_count--, 1);
    assert_ptr_equal(from_hook.pointer.box, new.pointer.box);
    cuh_release(&from_hook.pointer);
    cuh_release(&new.pointer);
    cuh_release(&new.pool);
    cuh_release(&new.stream);
}

static void look_up_with_the_host_lock(void *raw)
{
    host_lock();
    cuh_StreamHandle found = cuh_create_stream_handle_ref(raw);
    cuh_release(&found);
    host_unlock();
}

TEST(host_lock_is_given_up_before_a_registry_lock)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    Worker finder;
    cuh_mutex_lock(&shard_of(stream.raw)->lock);
    worker_start(&finder, look_up_with_the_host_lock, stream.raw);
    assert_true(worker_is_stuck(&finder));
    host_lock();
    host_unlock();
    cuh_mutex_unlock(&shard_of(stream.raw)->lock);
    worker_join(&finder);
    cuh_release(&stream);
    cuh_release(&context);
}

/* The rest needs getrusage and fork. */
#ifndef _WIN32

static long wakings_while_waiting;

static void look_up_and_count_wakings(void *raw)
{
    struct rusage before, after;
    getrusage(RUSAGE_THREAD, &before);
    cuh_StreamHandle found = cuh_create_stream_handle_ref(raw);
    getrusage(RUSAGE_THREAD, &after);
    cuh_release(&found);
    wakings_while_waiting = after.ru_nvcsw - before.ru_nvcsw;
}

/* A real-time thread that polls instead would take the core from the lock's holder. */
TEST(waiter_for_a_registry_lock_sleeps_until_it_is_free)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    Worker finder;
    cuh_mutex_lock(&shard_of(stream.raw)->lock);
    worker_start(&finder, look_up_and_count_wakings, stream.raw);
    assert_true(worker_is_stuck(&finder));
    cuh_mutex_unlock(&shard_of(stream.raw)->lock);
    worker_join(&finder);
    assert_in_range(wakings_while_waiting, 0, 10);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(forked_child_adopts_a_child_of_an_inherited_graph_and_leaves_no_record)
{
    cuh_GraphHandle root = new_graph(), source = new_graph();
    CUgraphNode node = fake_graph_add_node(root.raw);
    CUgraph raw = fake_graph_embed(node, source.raw);
    pid_t process = fork();
    if (process == 0) {
        cuh_GraphHandle child;
        REQUIRE(cuh_create_child_graph_handle(&child, raw, root, node) == CUDA_SUCCESS);
        cuh_release(&child);
        cuh_release(&root);
        /* The address sanitizer sees it if this lookup reaches the freed record. */
        REQUIRE(cuh_create_child_graph_handle(&child, raw, source, node) == CUDA_SUCCESS);
        cuh_invalidate_child_graph_state(source, node);
        REQUIRE(cuh_as_cu(child) == NULL);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_int_equal(status, 0);
    cuh_release(&root);
    cuh_release(&source);
}

typedef struct Inheritance {
    Import import;
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    cuh_GraphHandle graph;
    cuh_GraphNodeHandle node;
    cuh_FileDescriptorHandle descriptor;
    cuh_OpaqueHandle buffer;
    HostObject queued;
    long allocations;
} Inheritance;

static void release_inheritance(Inheritance *all)
{
    cuh_release(&all->import.pool);
    cuh_release(&all->stream);
    cuh_release(&all->node);
    cuh_release(&all->graph);
    cuh_release(&all->descriptor);
    cuh_release(&all->buffer);
    cuh_release(&all->context);
}

static void live_in_the_child(Inheritance *all)
{
    alarm(20);
    size_t calls_before = fake_call_count(NULL);
    size_t retains_before = fake_call_count("cuDevicePrimaryCtxRetain");
    int descriptor = all->descriptor.raw;
    cuh_GraphNodeHandle node;
    REQUIRE(cuh_create_stream_handle_ref(all->stream.raw).box == CUH_BORROWED);
    REQUIRE(cuh_create_graph_node_handle(&node, all->node.raw, all->graph) == CUDA_SUCCESS);
    REQUIRE(node.box != all->node.box);
    cuh_release(&node);
    cuh_MemoryPoolHandle pool = cuh_create_mempool_handle_ref(all->import.pool.raw);
    release_inheritance(all);
    cuh_retry_deferred_cleanup();
    /* Six boxes, a buffer, a cached box, and the graph's record. */
    REQUIRE(allocations_live() == all->allocations - 9);
    REQUIRE(fake_call_count(NULL) == calls_before && all->queued.holds == 1);
    REQUIRE(fcntl(descriptor, F_GETFD) == -1);

    cuh_DevicePtrHandle pointer;
    REQUIRE(cuh_deviceptr_import_ipc(&pointer, pool, &export_data, EMPTY(StreamHandle)) ==
            CUDA_ERROR_ALREADY_MAPPED);
    REQUIRE(cuh_get_primary_context(&all->context, 0) == CUDA_SUCCESS);
    cuh_release(&all->context);
    cuh_cache_clearer();
    REQUIRE(fake_call_count("cuDevicePrimaryCtxRetain") == retains_before + 1);
    _exit(0);
}

TEST(child_forked_while_other_threads_are_inside_the_layer)
{
    static Inheritance all;
    all.import.pool = new_pool();
    importers_context = enter_foreign_context();
    import_on_the_legacy_stream(&all.import);
    fake_set_current_context(NULL);
    OK(cuh_get_primary_context(&all.context, 0));
    all.stream = new_stream(all.context);
    all.graph = new_graph();
    OK(cuh_create_graph_node_handle(&all.node, fake_graph_add_node(all.graph.raw), all.graph));
    OK(cuh_create_fd_handle(&all.descriptor, open("/dev/null", O_RDONLY)));
    OK(cuh_make_opaque_malloc(&all.buffer, malloc(1)));
    cuh_ContextHandle only_cached;
    OK(cuh_get_primary_context(&only_cached, 1));
    cuh_release(&only_cached);
    attach(all.graph, all.node.raw, &all.queued);
    cuh_PreparedAttachment removal;
    OK(cuh_graph_prepare_attachment(all.graph, EMPTY(OpaqueHandle), EMPTY(OpaqueHandle), &removal));
    OK(cuh_graph_commit_attachment(&removal, all.node.raw));

    Worker releaser;
    worker_start_until(&releaser, release_import, &all.import, "cuMemFreeAsync", false);
    cuh_mutex_lock(&shard_of(all.stream.raw)->lock);
    cuh_mutex_lock(&cuh_graph_mutex);
    all.allocations = allocations_live();
    pid_t child = fork();
    if (child == 0) {
        live_in_the_child(&all);
    }
    cuh_mutex_unlock(&cuh_graph_mutex);
    cuh_mutex_unlock(&shard_of(all.stream.raw)->lock);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    open_gate();
    worker_join(&releaser);
    assert_int_equal(status, 0);
    ASSERT_SAME(cuh_create_stream_handle_ref(all.stream.raw), all.stream);
    release_inheritance(&all);
    assert_int_equal(all.queued.holds, 0);
}

#endif
