/* A graph that the driver moved into a node of another. */
#include "attaching.h"

TEST(moved_graph_keeps_its_parent_and_is_destroyed_only_with_it)
{
    int holds = 0;
    cuh_GraphHandle parent = new_graph(), moved = new_graph(), found;
    CUgraph raw_parent = parent.raw;
    CUgraphNode attached = add_attached(moved, &holds);
    CUgraphNode owner = fake_graph_add_node(parent.raw);
    fake_graph_move(owner, moved.raw);
    OK(cuh_graph_record_move(moved, parent, owner));
    OK(cuh_create_child_graph_handle(&found, moved.raw, parent, owner));
    assert_ptr_equal(found.box, moved.box);
    cuh_release(&found);

    CUgraph raw_moved = moved.raw;
    calls();
    cuh_release(&moved);
    OK(cuh_create_child_graph_handle(&moved, raw_moved, parent, owner));
    assert_ptr_equal(attached_to(moved, attached), &holds);
    cuh_release(&parent);
    ASSERT_CALLS("");
    cuh_release(&moved);
    ASSERT_CALLS("GraphDestroy");
    assert_int_equal(argument_of("cuGraphDestroy", 0), (uintptr_t)raw_parent);
    assert_int_equal(settled(&holds), 0);
}

TEST(moved_graph_dies_with_its_node_and_cannot_move_twice_or_into_itself)
{
    cuh_GraphHandle parent = new_graph(), moved = new_graph(), other = new_graph();
    CUgraphNode owner = fake_graph_add_node(parent.raw);
    assert_int_equal(cuh_graph_record_move(moved, moved, owner), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_graph_record_move(moved, parent, NULL), CUDA_ERROR_INVALID_VALUE);
    fake_graph_move(owner, moved.raw);
    OK(cuh_graph_record_move(moved, parent, owner));
    assert_int_equal(cuh_graph_record_move(moved, other, owner), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_graph_record_move(parent, moved, owner), CUDA_ERROR_INVALID_VALUE);

    cuh_invalidate_root_graph_state(moved);
    assert_ptr_equal(cuh_as_cu(moved), moved.raw);
    fake_delete((uintptr_t)owner);
    cuh_invalidate_child_graph_state(parent, owner);
    assert_null(cuh_as_cu(moved));
    assert_int_equal(cuh_graph_record_move(moved, other, owner), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuh_graph_record_move(other, moved, owner), CUDA_ERROR_INVALID_VALUE);
    cuh_release(&parent);
    cuh_release(&moved);
    cuh_release(&other);
}
