/* What a node uses lives while any graph, clone, exec or launch can use it, and no longer. */
#include "attaching.h"

TEST(old_owners_outlive_their_node_in_an_exec_and_then_a_launch)
{
    int old = 0, new = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &old);
    cuh_GraphExecHandle exec = new_exec(graph);
    assert_int_equal(fake_graph_user_objects(exec.raw), 0);
    attach(graph, node, &new);
    assert_ptr_equal(attached_to(graph, node), &new);
    cuh_release(&graph);
    assert_true(old == 1 && new == 0);
    uintptr_t launch = fake_graph_launch(exec.raw);
    cuh_release(&exec);
    assert_int_equal(settled(&old), 1);
    fake_delete(launch);
    assert_int_equal(old, 1);
    assert_int_equal(settled(&old), 0);
}

TEST(abandoning_and_removing_let_go_and_a_null_node_does_not)
{
    int abandoned = 0, removed = 0, unindexed = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &removed);
    cuh_PreparedAttachment prepared = prepare(graph, &abandoned);
    assert_int_equal(settled(&abandoned), 1);
    cuh_release(&prepared);
    assert_int_equal(settled(&abandoned), 0);

    calls();
    prepared = prepare(graph, NULL);
    assert_int_equal(cuh_graph_commit_attachment(&prepared, NULL), CUDA_ERROR_INVALID_VALUE);
    assert_true(cuh_is_empty(prepared));
    prepared = prepare(graph, NULL);
    cuh_release(&prepared);
    ASSERT_CALLS("");
    for (int i = 0; i < 2; i++) {
        prepared = prepare(graph, NULL);
        OK(cuh_graph_commit_attachment(&prepared, node));
    }
    ASSERT_CALLS("GraphReleaseUserObject");
    assert_null(attached_to(graph, node));

    prepared = prepare(graph, &unindexed);
    assert_int_equal(removed, 0);
    OK(cuh_graph_commit_attachment(&prepared, NULL));
    assert_int_equal(settled(&unindexed), 1);
    cuh_release(&graph);
    assert_int_equal(unindexed, 0);
}

TEST(commit_stands_when_the_old_owners_cannot_be_released)
{
    int old = 0, new = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &old);
    cuh_PreparedAttachment prepared = prepare(graph, &new);
    cuh_OpaqueHandle second;
    fake_fail_function("cuGraphReleaseUserObject", CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_graph_commit_attachment(&prepared, node), CUDA_ERROR_UNKNOWN);
    OK(cuh_graph_get_attachment(graph, node, NULL, &second));
    assert_ptr_equal(second.raw, &new);
    cuh_release(&second);
    assert_int_equal(new, 1);
    cuh_release(&graph);
    assert_true(old == 0 && new == 0);
}

TEST(transactions_on_a_graph_that_has_died_touch_no_driver)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &holds);
    cuh_PreparedAttachment abandoned = prepare(graph, &holds);
    cuh_PreparedAttachment committed = prepare(graph, &holds);
    fake_delete((uintptr_t)graph.raw);
    cuh_invalidate_root_graph_state(graph);
    calls();
    cuh_release(&graph);
    cuh_release(&abandoned);
    assert_int_equal(cuh_graph_commit_attachment(&committed, node), CUDA_ERROR_INVALID_VALUE);
    ASSERT_CALLS("");
    assert_int_equal(holds, 0);
}

static cuh_PreparedExecAttachment add_owners(cuh_GraphExecHandle exec, int *holds)
{
    cuh_OpaqueHandle first, second;
    cuh_PreparedExecAttachment prepared;
    OK(cuh_make_opaque_py(&first, holds));
    OK(cuh_make_opaque_py(&second, holds));
    OK(cuh_graph_prepare_exec_attachment(exec, first, second, &prepared));
    cuh_release(&first);
    cuh_release(&second);
    return prepared;
}

TEST(exec_owners_stay_until_a_whole_update_succeeds)
{
    int kept = 0, abandoned = 0, later = 0;
    CUgraphExecUpdateResultInfo info;
    cuh_GraphHandle graph = new_graph();
    cuh_GraphExecHandle exec = new_exec(graph);
    for (int i = 0; i < 5; i++) {
        cuh_PreparedExecAttachment prepared = add_owners(exec, &kept);
        cuh_graph_commit_exec_attachment(&prepared);
        assert_true(cuh_is_empty(prepared));
        prepared = add_owners(exec, &abandoned);
        assert_int_equal(abandoned, 2);
        cuh_release(&prepared);
    }
    assert_true(kept == 10 && abandoned == 0);

    fake_fail_function("cuGraphExecUpdate", CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    assert_int_equal(cuh_graph_exec_update(exec, graph, &info),
                     CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    cuh_PreparedExecAttachment prepared = add_owners(exec, &kept);
    cuh_graph_commit_exec_attachment(&prepared);
    assert_int_equal(settled(&kept), 12);

    OK(cuh_graph_exec_update(exec, graph, &info));
    prepared = add_owners(exec, &later);
    cuh_graph_commit_exec_attachment(&prepared);
    assert_true(settled(&kept) == 0 && later == 2);
    cuh_release(&exec);
    assert_int_equal(later, 0);
    cuh_release(&graph);
}

TEST(late_callback_waits_for_the_next_retry)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    add_attached(graph, &holds);
    fake_hold_callbacks(true);
    cuh_release(&graph);
    long allocations = allocations_made();
    fake_run_callbacks();
    assert_true(holds == 1 && allocations_made() == allocations);
    OK(cuh_initialize_deferred_cleanup());
    assert_int_equal(holds, 0);
}
