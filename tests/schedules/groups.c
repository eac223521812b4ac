/* Small groups of operations that race. The fake driver notices a second destroy. */
#include "explorer.h"
#include "fake.h"
#include "runtime/ending.h"
#include "runtime/weak.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cuh_ContextHandle context;
static cuh_OpaqueHandle first, second;
static cuh_Box *weak;
static uintptr_t raw;
static size_t usual_live_objects;

static void require(bool holds, const char *why)
{
    if (!holds) {
        schedule_fails(why);
    }
}

static void must(CUresult status)
{
    require(status == CUDA_SUCCESS, cuh_error_name(status));
}

static void use_and_release(cuh_Box *box, uintptr_t value)
{
    if (cuh_box_is_counted(box)) {
        schedule_point(box);
        require(fake_is_alive(value), "a handle has outlived its resource");
    }
    cuh_release(&(cuh_OpaqueHandle){.box = box});
}

static void make_stream(void)
{
    cuh_StreamHandle stream;
    must(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    first.box = stream.box;
    raw = (uintptr_t)stream.raw;
}

static void make_shared_stream(void)
{
    make_stream();
    second = cuh_retain(first);
}

static void make_watched_stream(void)
{
    make_stream();
    weak = cuh_weak_new(first.box);
}

static void make_watched_reusable_event(void)
{
    cuh_EventHandle event;
    must(cuh_acquire_event_handle(&event, context, NULL));
    first.box = event.box;
    raw = (uintptr_t)event.raw;
    weak = cuh_weak_new(first.box);
}

static cuh_MemoryPoolHandle import_pool(void)
{
    cuh_MemoryPoolHandle pool;
    must(cuh_create_mempool_handle_ipc(&pool, 0, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    return pool;
}

static void make_imported_pool(void)
{
    first.box = import_pool().box;
}

static void make_context_with_a_mark(void)
{
    cuh_ContextHandle own;
    cuh_StreamHandle stream;
    cuh_OpaqueHandle owner;
    must(cuh_create_context_handle(&own, 0, 0));
    must(cuh_create_stream_handle(&stream, own, CU_STREAM_NON_BLOCKING, 0, NULL));
    must(cuh_make_opaque_malloc(&owner, malloc(1)));
    must(cuh_keep_until_done(stream, &owner, 1));
    cuh_release(&owner);
    cuh_release(&stream);
    first.box = own.box;
}

static void release_first(void)
{
    cuh_release(&first);
}

static void release_first_in_a_callback(void)
{
    unsigned earlier = cuh_thread_limit(CUH_IN_A_CALLBACK);
    cuh_release(&first);
    cuh_thread.limits = earlier;
}

static void postpone_first_and_retry(void)
{
    release_first_in_a_callback();
    cuh_retry_deferred_cleanup();
}

static void copy_and_release_second(void)
{
    cuh_OpaqueHandle copy = cuh_retain(second);
    cuh_release(&second);
    use_and_release(copy.box, raw);
}

static void look_up_stream(void)
{
    use_and_release(cuh_create_stream_handle_ref((CUstream)raw).box, raw);
}

static void lock_weak(void)
{
    use_and_release(weak != NULL ? cuh_weak_lock(weak) : NULL, raw);
}

static void look_up_watch_let_go_and_lock(void)
{
    cuh_StreamHandle found = cuh_create_stream_handle_ref((CUstream)raw);
    weak = cuh_box_is_counted(found.box) ? cuh_weak_new(found.box) : NULL;
    cuh_release(&found);
    lock_weak();
}

static void acquire_event(void)
{
    cuh_EventHandle event;
    must(cuh_acquire_event_handle(&event, context, NULL));
    cuh_Box *revived = cuh_weak_lock(weak);
    require(revived != event.box, "a weak reference has followed an event into its reuse");
    use_and_release(revived, raw);
    use_and_release(event.box, (uintptr_t)event.raw);
}

static void look_up_event(void)
{
    use_and_release(cuh_create_event_handle_ref((CUevent)raw).box, raw);
}

static void import_again(void)
{
    cuh_MemoryPoolHandle pool = import_pool();
    use_and_release(pool.box, (uintptr_t)pool.raw);
}

static void check_that_all_has_ended(void)
{
    cuh_release(&(cuh_OpaqueHandle){.box = weak});
    weak = NULL;
    cuh_retry_deferred_cleanup();
    cuh_free_spare_events(context);
    require(fake_live_objects() == usual_live_objects, "a resource has leaked");
    require(cuh_use_count(context) == 1, "a reference to the context has leaked");
}

#define GROUP(name, set_up, ...)                                                                   \
    {                                                                                              \
        name, set_up, {__VA_ARGS__}, check_that_all_has_ended                                      \
    }

static const Group groups[] = {
    GROUP("retain, release and lookup", make_shared_stream, release_first, copy_and_release_second,
          look_up_stream),
    GROUP("watch", make_stream, release_first, look_up_watch_let_go_and_lock),
    GROUP("lock", make_watched_stream, release_first, lock_weak, look_up_stream),
    GROUP("recycle and lock", make_watched_reusable_event, release_first, acquire_event),
    GROUP("recycle and lookup", make_watched_reusable_event, release_first, look_up_event),
    GROUP("import", make_imported_pool, release_first, import_again),
    GROUP("postpone and import", make_imported_pool, postpone_first_and_retry, import_again),
    GROUP("postpone and lock", make_watched_stream, postpone_first_and_retry, lock_weak),
    GROUP("collect and end the context", make_context_with_a_mark, release_first,
          cuh_retry_deferred_cleanup),
    GROUP("postpone and retry", make_stream, postpone_first_and_retry, cuh_retry_deferred_cleanup),
};

static CUresult before_driver_call(const FakeCall *call)
{
    schedule_point(call);
    return CUDA_SUCCESS;
}

static void on_report(const char *text, CUresult status)
{
    (void)status;
    schedule_fails(text);
}

/* An argument names the one group to run. */
int main(int argc, char **argv)
{
    fake_install();
    fake_on_violation(schedule_fails);
    must(cuh_set_host(&(cuh_Host){.size = sizeof(cuh_Host), .report = on_report}));
    must(cuh_init());
    must(cuh_create_context_handle(&context, 0, 0));
    usual_live_objects = fake_live_objects();
    fake_intercept(before_driver_call, NULL);
    for (const Group *group = groups; group < groups + sizeof groups / sizeof *groups; group++) {
        if (argc == 1 || strcmp(argv[1], group->name) == 0) {
            printf("%s: %lu schedules\n", group->name, explore(group));
        }
    }
    return EXIT_SUCCESS;
}
