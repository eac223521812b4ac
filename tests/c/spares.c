/* Events that are kept for reuse. */
#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

static cuh_EventHandle acquire(cuh_ContextHandle context)
{
    cuh_EventHandle event;
    OK(cuh_acquire_event_handle(&event, context, NULL));
    return event;
}

TEST(released_event_comes_back_with_nothing_made)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle event = acquire(context);
    CUevent raw = event.raw;
    assert_int_equal(argument_of("cuEventCreate", 1), CU_EVENT_DISABLE_TIMING);
    calls();
    cuh_release(&event);
    long allocations = allocations_made();
    ASSERT_BORROWED(cuh_create_event_handle_ref(raw));
    event = acquire(context);
    ASSERT_CALLS("");
    assert_int_equal(allocations_made(), allocations);
    assert_ptr_equal(event.raw, raw);
    assert_int_equal(cuh_use_count(event), 1);
    assert_false(cuh_get_event_timing_enabled(event));
    ASSERT_SAME(cuh_create_event_handle_ref(raw), event);
    ASSERT_SAME(cuh_get_event_context(event), context);
    cuh_release(&context);
    assert_true(fake_is_alive((uintptr_t)raw));
    cuh_release(&event);
}

TEST(spares_belong_to_one_context_and_end_just_before_it)
{
    cuh_ContextHandle context = new_context(0), other = new_context(1);
    cuh_EventHandle event = acquire(context);
    cuh_release(&event);
    event = acquire(other);
    assert_ptr_equal(fake_context_of((uintptr_t)event.raw), other.raw);
    assert_int_equal(cuh_use_count(context), 1);
    calls();
    cuh_release(&context);
    ASSERT_CALLS("EventDestroy DevicePrimaryCtxRelease");
    cuh_release(&other);
    cuh_release(&event);
    ASSERT_CALLS("EventDestroy DevicePrimaryCtxRelease");
}

TEST(context_keeps_at_most_1024_spares_and_a_call_frees_them)
{
    static cuh_EventHandle events[1500];
    cuh_ContextHandle context = new_context(0);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i] = acquire(context);
    }
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        cuh_release(&events[i]);
    }
    assert_in_range(fake_live_objects() - 1, 900, 1024);
    cuh_free_spare_events(context);
    assert_int_equal(fake_live_objects(), 1);
    cuh_release(&context);
}

static void release_event(void *event)
{
    cuh_release((cuh_EventHandle *)event);
}

static void acquire_in_own_primary_context(void *event)
{
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, 0));
    *(cuh_EventHandle *)event = acquire(context);
    cuh_release(&context);
}

TEST(thread_that_only_releases_feeds_one_that_only_acquires)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle event = acquire(context);
    for (int round = 0; round < 10; round++) {
        on_another_thread(release_event, &event);
        on_another_thread(acquire_in_own_primary_context, &event);
    }
    assert_int_equal(fake_call_count("cuEventCreate"), 1);
    cuh_release(&event);
    cuh_release(&context);
}

TEST(borrowed_context_keeps_no_spare_and_created_events_are_never_kept)
{
    cuh_ContextHandle context = new_context(0);
    cuh_ContextHandle borrowed = cuh_create_context_handle_ref((CUcontext)fake_new("CUcontext"));
    cuh_EventHandle events[] = {acquire(borrowed), new_event(context)};
    calls();
    cuh_release(&events[0]);
    cuh_release(&events[1]);
    ASSERT_CALLS("EventDestroy EventDestroy");
    fake_delete((uintptr_t)borrowed.raw);
    cuh_release(&context);
}

TEST(forked_child_neither_uses_nor_destroys_its_parents_spares)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle spare = acquire(context), held = acquire(context);
    CUevent raw = spare.raw;
    cuh_release(&spare);
    pid_t child = fork();
    if (child == 0) {
        cuh_release(&held);
        cuh_free_spare_events(context);
        bool is_fresh = acquire(context).raw != raw && acquire(new_context(0)).raw != raw;
        _exit(!is_fresh || fake_call_count("cuEventCreate") != 4 ||
              fake_call_count("cuEventDestroy"));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    cuh_release(&held);
    cuh_release(&context);
}
