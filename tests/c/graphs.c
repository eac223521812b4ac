/* Graph hierarchies, node identity and invalidation. */
#include "support.h"

static cuh_GraphHandle embed(cuh_GraphHandle parent, CUgraphNode owner)
{
    uintptr_t empty = fake_new("CUgraph");
    cuh_GraphHandle child;
    OK(cuh_create_child_graph_handle(&child, fake_graph_embed(owner, (CUgraph)empty), parent,
                                     owner));
    fake_delete(empty);
    return child;
}

static cuh_GraphNodeHandle new_node(cuh_GraphHandle graph)
{
    cuh_GraphNodeHandle node;
    OK(cuh_create_graph_node_handle(&node, fake_graph_add_node(cuh_as_cu(graph)), graph));
    return node;
}

TEST(any_handle_keeps_the_whole_hierarchy_and_only_the_root_is_destroyed)
{
    cuh_GraphHandle root = new_graph();
    CUgraph raw_root = root.raw;
    CUgraphNode owner = fake_graph_add_node(root.raw);
    cuh_GraphHandle child = embed(root, owner);
    cuh_GraphHandle grandchild = embed(child, fake_graph_add_node(child.raw));
    cuh_GraphNodeHandle node = new_node(grandchild);
    ASSERT_SAME(cuh_graph_node_get_graph(node), grandchild);

    cuh_GraphHandle found;
    cuh_GraphHandle remembered = child;
    cuh_release(&child);
    OK(cuh_create_child_graph_handle(&found, remembered.raw, root, owner));
    assert_ptr_equal(found.box, remembered.box);
    cuh_release(&found);
    cuh_release(&root);
    cuh_release(&grandchild);
    ASSERT_CALLS("");
    cuh_release(&node);
    ASSERT_CALLS("GraphDestroy");
    assert_int_equal(argument_of("cuGraphDestroy", 0), (uintptr_t)raw_root);

    root = new_graph();
    OK(cuh_create_child_graph_handle(&found, remembered.raw, root, owner));
    cuh_invalidate_child_graph_state(root, owner);
    assert_null(cuh_as_cu(found));
    cuh_release(&found);
    cuh_release(&root);
}

TEST(node_has_one_handle_per_graph_and_a_null_node_a_fresh_one)
{
    cuh_GraphHandle graph = new_graph();
    cuh_GraphNodeHandle node = new_node(graph);
    cuh_GraphNodeHandle again, null_node, other_null_node;
    OK(cuh_create_graph_node_handle(&again, node.raw, graph));
    OK(cuh_create_graph_node_handle(&null_node, NULL, graph));
    OK(cuh_create_graph_node_handle(&other_null_node, NULL, graph));
    assert_true(again.box == node.box && null_node.box != other_null_node.box);
    CUgraphNode raw = node.raw;
    cuh_release(&again);
    cuh_release(&node);
    assert_true(fake_is_alive((uintptr_t)raw));
    OK(cuh_create_graph_node_handle(&again, raw, graph));
    assert_ptr_equal(cuh_as_cu(again), raw);
    cuh_release(&again);
    cuh_release(&graph);
    cuh_release(&other_null_node);
    ASSERT_CALLS("");
    cuh_release(&null_node);
    ASSERT_CALLS("GraphDestroy");
}

TEST(dead_node_reads_null_and_frees_its_address_for_a_new_handle)
{
    cuh_GraphHandle graph = new_graph();
    cuh_GraphNodeHandle dead = new_node(graph);
    fake_delete((uintptr_t)dead.raw);
    cuh_invalidate_graph_node(dead);
    cuh_invalidate_graph_node(dead);
    assert_true(cuh_as_cu(dead) == NULL && cuh_as_intptr(dead) == 0 && !cuh_is_empty(dead));
    cuh_GraphNodeHandle successor = new_node(graph);
    cuh_GraphNodeHandle found;
    assert_true(successor.raw == dead.raw && successor.box != dead.box);
    cuh_release(&dead);
    OK(cuh_create_graph_node_handle(&found, successor.raw, graph));
    assert_ptr_equal(found.box, successor.box);
    cuh_release(&found);
    cuh_release(&successor);
    cuh_release(&graph);
}

TEST(invalidating_a_nodes_graphs_kills_their_descendants_and_no_sibling)
{
    cuh_GraphHandle root = new_graph();
    CUgraphNode owner = fake_graph_add_node(root.raw);
    cuh_GraphHandle before = embed(root, fake_graph_add_node(root.raw));
    cuh_GraphHandle child = embed(root, owner);
    cuh_GraphHandle second_body;
    OK(cuh_create_child_graph_handle(&second_body, (CUgraph)64, root, owner));
    cuh_GraphHandle after = embed(root, fake_graph_add_node(root.raw));
    cuh_GraphHandle grandchild = embed(child, fake_graph_add_node(child.raw));
    cuh_GraphNodeHandle node = new_node(grandchild);

    cuh_invalidate_root_graph_state(child);
    assert_non_null(cuh_as_cu(child));
    cuh_invalidate_child_graph_state(root, owner);
    assert_true(!cuh_as_cu(child) && !cuh_as_cu(second_body) && !cuh_as_cu(grandchild));
    assert_true(!cuh_as_cu(node) && cuh_as_cu(before) && cuh_as_cu(after));
    ASSERT_CALLS("");

    cuh_GraphHandle none, reborn;
    cuh_GraphNodeHandle stillborn;
    OK(cuh_create_child_graph_handle(&none, (CUgraph)128, child, owner));
    OK(cuh_create_graph_node_handle(&stillborn, owner, child));
    OK(cuh_create_child_graph_handle(&reborn, child.raw, root, owner));
    assert_true(cuh_is_empty(none) && !cuh_as_cu(stillborn) && cuh_as_cu(reborn) == child.raw);

    CUgraph raw = root.raw;
    cuh_invalidate_root_graph_state(root);
    assert_true(!cuh_as_cu(root) && !cuh_as_cu(before) && !cuh_as_cu(after) && !cuh_as_cu(reborn));
    cuh_GraphHandle *all[] = {&root, &before, &child, &second_body, &after, &grandchild, &reborn};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        cuh_release(all[i]);
    }
    cuh_release(&node);
    cuh_release(&stillborn);
    ASSERT_CALLS("");
    fake_delete((uintptr_t)raw);
}

TEST(dead_graph_is_an_invalid_argument_everywhere)
{
    cuh_GraphHandle live = new_graph();
    cuh_GraphHandle dead = new_graph();
    cuh_GraphExecHandle exec = new_exec(live), none;
    cuh_OpaqueHandle owner = {0};
    cuh_PreparedAttachment prepared;
    cuh_PreparedChildGraphUpdate update;
    CUgraphNode node = fake_graph_add_node(live.raw);
    cuh_GraphHandle child = embed(live, node);
    fake_delete((uintptr_t)dead.raw);
    cuh_invalidate_root_graph_state(dead);
    calls();
    const CUresult statuses[] = {
        cuh_graph_prepare_attachment(dead, owner, owner, &prepared),
        cuh_graph_get_attachment(dead, node, &owner, NULL),
        cuh_graph_get_attachment(live, node, NULL, NULL),
        cuh_graph_get_attachment(live, NULL, &owner, NULL),
        cuh_graph_clone_attachments(dead, live),
        cuh_graph_clone_attachments(live, dead),
        cuh_graph_prepare_child_graph_update(dead, child, node, live, &update),
        cuh_graph_prepare_child_graph_update(live, dead, node, live, &update),
        cuh_graph_prepare_child_graph_update(live, child, node, dead, &update),
        instantiate(&none, dead, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}),
        cuh_graph_exec_update(exec, dead, &(CUgraphExecUpdateResultInfo){0}),
        cuh_graph_commit_attachment(&prepared, node),
        cuh_graph_commit_child_graph_update(&update, &(cuh_GraphHandle){0}),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], CUDA_ERROR_INVALID_VALUE);
    }
    cuh_graph_commit_exec_attachment(&EMPTY(PreparedExecAttachment));
    ASSERT_CALLS("");
    cuh_release(&exec);
    cuh_release(&child);
    cuh_release(&live);
    cuh_release(&dead);
}

TEST(instantiation_that_only_claims_success_is_refused_and_undone)
{
    cuh_GraphHandle graph = new_graph();
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    fake_graph_spoil_instantiation(CUDA_GRAPH_INSTANTIATE_ERROR, true);
    assert_int_equal(instantiate(&exec, graph, &params), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(params.result_out, CUDA_GRAPH_INSTANTIATE_ERROR);
    assert_int_equal(fake_call_count("cuGraphExecDestroy"), 1);
    fake_graph_spoil_instantiation(CUDA_GRAPH_INSTANTIATE_SUCCESS, false);
    assert_int_equal(instantiate(&exec, graph, &params), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(fake_call_count("cuGraphExecDestroy"), 1);
    assert_int_equal(fake_live_objects(), 1);
    cuh_release(&graph);
}
