/* The records that follow a clone, an embedding or the replacement of a child graph. */
#include "attaching.h"

static cuh_GraphHandle embed_copy(cuh_GraphHandle parent, CUgraphNode owner, cuh_GraphHandle source)
{
    cuh_GraphHandle child;
    OK(cuh_create_child_graph_handle(&child, fake_graph_embed(owner, source.raw), parent, owner));
    OK(cuh_graph_clone_attachments(child, source));
    return child;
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

TEST(attachments_prepared_on_a_clone_keep_their_room_when_it_gets_its_index)
{
    int copied = 0, added = 0;
    cuh_PreparedAttachment prepared[40];
    cuh_GraphHandle source = new_graph(), clone;
    CUgraphNode original = add_attached(source, &copied);
    OK(cuh_create_graph_handle(&clone, fake_graph_clone(source.raw)));
    for (size_t i = 0; i < COUNT_OF(prepared); i++) {
        prepared[i] = prepare(clone, &added);
    }
    OK(cuh_graph_clone_attachments(clone, source));
    for (size_t i = 0; i < COUNT_OF(prepared); i++) {
        OK(cuh_graph_commit_attachment(&prepared[i], fake_graph_add_node(clone.raw)));
    }
    assert_ptr_equal(attached_to(clone, fake_graph_find_copy(original, clone.raw)), &copied);
    cuh_release(&source);
    cuh_release(&clone);
    assert_true(copied == 0 && added == 0);
}

static int allocations_allowed;

static bool once_the_allowance_is_spent(void)
{
    return allocations_allowed-- <= 0;
}

TEST(clone_that_runs_out_of_memory_at_any_point_can_be_tried_again)
{
    int holds = 0, failures = 0;
    cuh_GraphHandle leaf = new_graph(), source = new_graph(), clone;
    add_attached(leaf, &holds);
    CUgraphNode original = add_attached(source, &holds);
    cuh_GraphHandle child = embed_copy(source, original, leaf);
    OK(cuh_create_graph_handle(&clone, fake_graph_clone(source.raw)));
    cuh_PreparedAttachment prepared[] = {prepare(clone, &holds), prepare(clone, &holds),
                                         prepare(clone, &holds)};
    CUgraphNode copy = fake_graph_find_copy(original, clone.raw);
    allocations_intercept(once_the_allowance_is_spent);
    CUresult status;
    do {
        assert_null(attached_to(clone, copy));
        allocations_allowed = failures++;
        status = cuh_graph_clone_attachments(clone, source);
    } while (status == CUDA_ERROR_OUT_OF_MEMORY);
    allocations_intercept(NULL);
    OK(status);
    assert_true(failures > 1);
    assert_ptr_equal(attached_to(clone, copy), &holds);
    for (size_t i = 0; i < COUNT_OF(prepared); i++) {
        cuh_release(&prepared[i]);
    }
    cuh_release(&child);
    cuh_release(&leaf);
    cuh_release(&source);
    cuh_release(&clone);
}
