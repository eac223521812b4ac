/* What a node uses lives while any graph, clone, exec or launch can use it, and no longer. */
#include "support.h"

static int settled(const int *holds)
{
    cuh_retry_deferred_cleanup();
    return *holds;
}

static void *attached_to(cuh_GraphHandle graph, CUgraphNode node)
{
    cuh_OpaqueHandle first, second;
    OK(cuh_graph_get_attachment(graph, node, &first, &second));
    assert_true(cuh_is_empty(second));
    void *object = first.raw;
    cuh_release(&first);
    return object;
}

static CUgraphNode add_attached(cuh_GraphHandle graph, int *holds)
{
    CUgraphNode node = fake_graph_add_node(graph.raw);
    attach(graph, node, holds);
    return node;
}

static cuh_GraphHandle embed_copy(cuh_GraphHandle parent, CUgraphNode owner, cuh_GraphHandle source)
{
    cuh_GraphHandle child;
    OK(cuh_create_child_graph_handle(&child, fake_graph_embed(owner, source.raw), parent, owner));
    OK(cuh_graph_clone_attachments(child, source));
    return child;
}

static cuh_PreparedAttachment prepare(cuh_GraphHandle graph, int *holds)
{
    cuh_OpaqueHandle owner = {0};
    cuh_PreparedAttachment prepared;
    OK(holds != NULL ? cuh_make_opaque_py(&owner, holds) : CUDA_SUCCESS);
    OK(cuh_graph_prepare_attachment(graph, EMPTY(OpaqueHandle), owner, &prepared));
    cuh_release(&owner);
    return prepared;
}

TEST(old_owners_outlive_their_node_in_an_exec_and_then_a_launch)
{
    int old = 0, new = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &old);
    cuh_GraphExecHandle exec = new_exec(graph);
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

TEST(clone_gets_the_index_of_every_nested_graph)
{
    int top = 0, inner = 0, deepest = 0;
    cuh_GraphHandle leaf = new_graph(), middle = new_graph(), root = new_graph();
    CUgraphNode leaf_node = add_attached(leaf, &deepest);
    add_attached(middle, &inner);
    CUgraphNode middle_owner = fake_graph_add_node(middle.raw);
    cuh_GraphHandle in_middle = embed_copy(middle, middle_owner, leaf);
    assert_ptr_equal(attached_to(in_middle, fake_graph_find_copy(leaf_node, in_middle.raw)),
                     &deepest);
    CUgraphNode top_node = add_attached(root, &top);
    CUgraphNode owners[] = {fake_graph_add_node(root.raw), fake_graph_add_node(root.raw)};
    cuh_GraphHandle children[] = {embed_copy(root, owners[0], middle),
                                  embed_copy(root, owners[1], middle)};

    cuh_GraphHandle clone;
    OK(cuh_create_graph_handle(&clone, fake_graph_clone(root.raw)));
    size_t retains = fake_call_count("cuGraphRetainUserObject");
    size_t fetches = fake_call_count("cuGraphChildGraphNodeGetGraph");
    OK(cuh_graph_clone_attachments(clone, root));
    assert_int_equal(fake_call_count("cuGraphRetainUserObject"), retains);
    assert_int_equal(fake_call_count("cuGraphChildGraphNodeGetGraph"), fetches + 4);
    assert_int_equal(cuh_graph_clone_attachments(clone, root), CUDA_ERROR_INVALID_VALUE);
    assert_ptr_equal(attached_to(clone, fake_graph_find_copy(top_node, clone.raw)), &top);

    cuh_GraphHandle second_clone;
    OK(cuh_create_graph_handle(&second_clone, fake_graph_clone(clone.raw)));
    OK(cuh_graph_clone_attachments(second_clone, clone));
    assert_int_equal(fake_call_count("cuGraphChildGraphNodeGetGraph"), fetches + 8);
    cuh_GraphHandle *sources[] = {&leaf,        &middle,      &in_middle, &root,
                                  &children[0], &children[1], &clone};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        cuh_release(sources[i]);
    }
    assert_true(top == 1 && inner == 1 && deepest == 1);
    cuh_release(&second_clone);
    assert_true(top == 0 && inner == 0 && deepest == 0);
}

TEST(clone_that_merges_two_nodes_publishes_nothing)
{
    int holds = 0;
    cuh_GraphHandle source = new_graph(), clone;
    CUgraphNode nodes[20];
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = add_attached(source, &holds);
    }
    OK(cuh_create_graph_handle(&clone, fake_graph_clone(source.raw)));
    fake_graph_confuse_clone();
    assert_int_equal(cuh_graph_clone_attachments(clone, source), CUDA_ERROR_INVALID_VALUE);
    OK(cuh_graph_clone_attachments(clone, source));
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        assert_ptr_equal(attached_to(clone, fake_graph_find_copy(nodes[i], clone.raw)), &holds);
    }
    cuh_release(&source);
    cuh_release(&clone);
}

TEST(child_update_kills_the_old_child_and_indexes_the_new)
{
    int old = 0, new = 0;
    cuh_GraphHandle parent = new_graph(), first = new_graph(), second = new_graph(), replaced;
    CUgraphNode owner = fake_graph_add_node(parent.raw);
    add_attached(first, &old);
    CUgraphNode node = add_attached(second, &new);
    cuh_GraphHandle child = embed_copy(parent, owner, first);

    cuh_PreparedChildGraphUpdate update, late;
    assert_int_equal(cuh_graph_prepare_child_graph_update(parent, child, node, second, &update),
                     CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_graph_prepare_child_graph_update(first, child, owner, second, &update),
                     CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_graph_prepare_child_graph_update(parent, child, owner, child, &update),
                     CUDA_ERROR_INVALID_VALUE);
    OK(cuh_graph_prepare_child_graph_update(parent, child, owner, second, &update));
    cuh_release(&update);
    assert_non_null(cuh_as_cu(child));

    OK(cuh_graph_prepare_child_graph_update(parent, child, owner, second, &update));
    OK(cuh_graph_prepare_child_graph_update(parent, child, owner, second, &late));
    cuh_release(&first);
    CUgraph raw = fake_graph_embed(owner, second.raw);
    OK(cuh_graph_commit_child_graph_update(&update, &replaced));
    assert_true(cuh_is_empty(update) && !cuh_as_cu(child) && cuh_as_cu(replaced) == raw);
    assert_ptr_equal(attached_to(replaced, fake_graph_find_copy(node, raw)), &new);
    assert_int_equal(cuh_graph_commit_child_graph_update(&late, &first), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(settled(&old), 0);

    OK(cuh_graph_prepare_child_graph_update(parent, replaced, owner, second, &update));
    fake_fail_function("cuGraphNodeFindInClone", CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_graph_commit_child_graph_update(&update, &first), CUDA_ERROR_UNKNOWN);
    assert_null(cuh_as_cu(replaced));
    cuh_release(&second);
    cuh_release(&parent);
    cuh_release(&child);
    assert_int_equal(new, 1);
    cuh_release(&replaced);
    assert_int_equal(new, 0);
}

static cuh_GraphHandle replace_child(cuh_GraphHandle parent, cuh_GraphHandle child,
                                     CUgraphNode owner, cuh_GraphHandle source)
{
    cuh_PreparedChildGraphUpdate update;
    cuh_GraphHandle replacement;
    OK(cuh_graph_prepare_child_graph_update(parent, child, owner, source, &update));
    fake_graph_embed(owner, source.raw);
    allocations_intercept(always);
    OK(cuh_graph_commit_child_graph_update(&update, &replacement));
    allocations_intercept(NULL);
    cuh_release(&child);
    return replacement;
}

TEST(deleting_a_node_whose_graph_was_replaced_leaves_its_siblings_to_a_clone)
{
    for (size_t deleted = 0; deleted < 3; deleted++) {
        int holds = 0;
        cuh_GraphHandle parent = new_graph(), source = new_graph(), children[3], clone;
        CUgraphNode owners[3];
        add_attached(source, &holds);
        for (size_t i = 0; i < 3; i++) {
            owners[i] = fake_graph_add_node(parent.raw);
            children[i] = embed_copy(parent, owners[i], source);
        }
        for (size_t i = 0; i < 5; i++) {
            children[i % 3] = replace_child(parent, children[i % 3], owners[i % 3], source);
        }
        fake_delete((uintptr_t)owners[deleted]);
        cuh_invalidate_child_graph_state(parent, owners[deleted]);
        cuh_invalidate_child_graph_state(parent, owners[deleted]);
        for (size_t i = 0; i < 3; i++) {
            assert_int_equal(cuh_as_cu(children[i]) == NULL, i == deleted);
            cuh_release(&children[i]);
        }
        size_t fetches = fake_call_count("cuGraphChildGraphNodeGetGraph");
        OK(cuh_create_graph_handle(&clone, fake_graph_clone(parent.raw)));
        OK(cuh_graph_clone_attachments(clone, parent));
        assert_int_equal(fake_call_count("cuGraphChildGraphNodeGetGraph"), fetches + 2);
        cuh_release(&clone);
        cuh_release(&source);
        cuh_release(&parent);
    }
}

static cuh_GraphHandle child_of(cuh_GraphHandle parent, CUgraphNode owner)
{
    CUgraph raw;
    cuh_GraphHandle child;
    OK(cuGraphChildGraphNodeGetGraph(owner, &raw));
    OK(cuh_create_child_graph_handle(&child, raw, parent, owner));
    return child;
}

TEST(graphs_nested_in_a_copy_die_with_the_copies_of_their_nodes)
{
    cuh_GraphHandle leaf = new_graph(), middle = new_graph(), root = new_graph();
    CUgraphNode original = fake_graph_add_node(middle.raw);
    cuh_GraphHandle in_middle = embed_copy(middle, original, leaf);
    CUgraphNode top = fake_graph_add_node(root.raw);
    cuh_GraphHandle in_root = embed_copy(root, top, middle), clone;
    OK(cuh_create_graph_handle(&clone, fake_graph_clone(root.raw)));
    OK(cuh_graph_clone_attachments(clone, root));
    cuh_GraphHandle in_clone = child_of(clone, fake_graph_find_copy(top, clone.raw));
    CUgraphNode first_copy = fake_graph_find_copy(original, in_root.raw);
    CUgraphNode second_copy = fake_graph_find_copy(first_copy, in_clone.raw);
    cuh_GraphHandle deepest = child_of(in_clone, second_copy);

    cuh_invalidate_child_graph_state(in_clone, first_copy);
    assert_non_null(cuh_as_cu(deepest));
    fake_delete((uintptr_t)second_copy);
    cuh_invalidate_child_graph_state(in_clone, second_copy);
    assert_true(!cuh_as_cu(deepest) && cuh_as_cu(in_clone) && cuh_as_cu(in_middle));
    cuh_GraphHandle *all[] = {&leaf,    &middle, &root,     &in_middle,
                              &in_root, &clone,  &in_clone, &deepest};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        cuh_release(all[i]);
    }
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

TEST(removing_the_oldest_a_middle_or_the_newest_attachment_leaves_the_rest_to_a_clone)
{
    for (size_t removed = 0; removed < 3; removed++) {
        int holds[3] = {0};
        CUgraphNode nodes[3];
        cuh_GraphHandle graph = new_graph(), clone;
        for (size_t i = 0; i < 3; i++) {
            nodes[i] = add_attached(graph, &holds[i]);
        }
        cuh_PreparedAttachment removal = prepare(graph, NULL);
        OK(cuh_graph_commit_attachment(&removal, nodes[removed]));
        attach(graph, nodes[(removed + 2) % 3], &holds[(removed + 2) % 3]);
        OK(cuh_create_graph_handle(&clone, fake_graph_clone(graph.raw)));
        OK(cuh_graph_clone_attachments(clone, graph));
        for (size_t i = 0; i < 3; i++) {
            CUgraphNode copy = fake_graph_find_copy(nodes[i], clone.raw);
            assert_ptr_equal(attached_to(clone, copy), i == removed ? NULL : &holds[i]);
        }
        cuh_release(&graph);
        cuh_release(&clone);
    }
}
