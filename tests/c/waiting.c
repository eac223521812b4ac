/* How a release waits for the work on its stream. */
#include "support.h"

#include "runtime/steps.h"

#define SIZE (2 << 20)

static cuh_ContextHandle context;
static cuh_StreamHandle stream;

/* The fake faults if the mapping goes before the work that uses it. */
static cuh_DevicePtrHandle new_mapping_in_use(void)
{
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle mapping;
    context = new_context(0);
    stream = new_stream(context);
    OK(cuh_reserve_address_range(&range, SIZE, 0, 0));
    OK(cuh_create_physical_memory(&physical, SIZE, &(CUmemAllocationProp){0}));
    OK(cuh_map_memory(&mapping, range, 0, SIZE, physical, &(CUmemAccessDesc){0}, 1, stream));
    cuh_release(&range);
    cuh_release(&physical);
    fake_start_work(stream.raw, mapping.raw);
    return mapping;
}

static void finish_without_a_fault(void)
{
    assert_int_equal(fake_call_count("cuMemAddressFree"), 1);
    OK(cuh_context_synchronize(context, NULL));
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(release_waits_for_an_event_and_not_for_the_stream_itself)
{
    cuh_DevicePtrHandle mapping = new_mapping_in_use();
    CUcontext other = enter_foreign_context();
    cuh_release(&mapping);
    assert_int_equal(fake_call_count("cuStreamSynchronize"), 0);
    assert_true(argument_of("cuEventCreate", 1) & CU_EVENT_BLOCKING_SYNC);
    assert_ptr_equal(fake_current_context(), other);
    finish_without_a_fault();
}

static void release_while_failing(const char *function)
{
    cuh_DevicePtrHandle mapping = new_mapping_in_use();
    fake_fail_function(function, CUDA_ERROR_OUT_OF_MEMORY);
    cuh_release(&mapping);
    assert_int_equal(fake_call_count("cuStreamSynchronize"), 1);
    finish_without_a_fault();
}

TEST(release_still_waits_where_the_stream_names_no_context)
{
    release_while_failing("cuStreamGetCtx");
}

TEST(release_still_waits_where_no_event_can_be_made)
{
    release_while_failing("cuEventCreate");
}

TEST(release_still_waits_where_no_event_can_be_recorded)
{
    release_while_failing("cuEventRecord");
}

TEST(wait_reports_a_context_that_it_cannot_restore)
{
    cuh_DevicePtrHandle mapping = new_mapping_in_use();
    cuh_scope_arm_fault(CUDA_ERROR_INVALID_CONTEXT);
    cuh_release(&mapping);
    take_report(CUDA_ERROR_INVALID_CONTEXT, "was not restored");
    fake_set_current_context(NULL);
    finish_without_a_fault();
}

static CUresult begin_capture_before_the_record(const FakeCall *call)
{
    if (strcmp(call->name, "cuEventRecord") == 0) {
        fake_intercept(NULL, NULL);
        OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_RELAXED));
    }
    return CUDA_SUCCESS;
}

TEST(capture_that_begins_during_the_wait_stays_valid_and_postpones_the_release)
{
    cuh_DevicePtrHandle mapping = new_mapping_in_use();
    fake_intercept(begin_capture_before_the_record, NULL);
    cuh_release(&mapping);
    assert_int_equal(fake_call_count("cuMemUnmap"), 0);
    CUgraph graph = NULL;
    OK(cuStreamEndCapture(stream.raw, &graph));
    OK(cuGraphDestroy(graph));
    cuh_retry_deferred_cleanup();
    finish_without_a_fault();
}
