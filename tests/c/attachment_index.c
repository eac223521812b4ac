/* A graph's index of attachments, as it fills, empties and grows. */
#include "attaching.h"

#include <stdlib.h>

#define MOST_NODES 3000

static void assert_index(cuh_GraphHandle graph, CUgraphNode *nodes, int **owners, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(attached_to(graph, nodes[i]), owners[i]);
    }
}

static void change_at_random(size_t count, unsigned seed)
{
    static CUgraphNode nodes[MOST_NODES];
    static int *owners[MOST_NODES];
    int holds[7] = {0};
    cuh_GraphHandle graph = new_graph(), clone;
    for (size_t i = 0; i < count; i++) {
        nodes[i] = fake_graph_add_node(graph.raw);
        owners[i] = NULL;
    }
    for (size_t step = 0; step < 10 * count; step++) {
        size_t i = (size_t)rand_r(&seed) % count;
        assert_ptr_equal(attached_to(graph, nodes[i]), owners[i]);
        owners[i] = rand_r(&seed) % 3 != 0 ? &holds[step % COUNT_OF(holds)] : NULL;
        if (owners[i] != NULL) {
            attach(graph, nodes[i], owners[i]);
        } else {
            cuh_PreparedAttachment removal = prepare(graph, NULL);
            OK(cuh_graph_commit_attachment(&removal, nodes[i]));
        }
    }
    assert_index(graph, nodes, owners, count);

    OK(cuh_create_graph_handle(&clone, fake_graph_clone(graph.raw)));
    OK(cuh_graph_clone_attachments(clone, graph));
    for (size_t i = 0; i < count; i++) {
        nodes[i] = fake_graph_find_copy(nodes[i], clone.raw);
    }
    cuh_release(&graph);
    assert_index(clone, nodes, owners, count);
    cuh_release(&clone);
    assert_memory_equal(holds, (int[COUNT_OF(holds)]){0}, sizeof holds);
}

/* Small indexes often wrap around their end; the large one has long runs. */
TEST(index_agrees_with_an_array_through_random_changes_and_a_clone)
{
    fake_intercept(NULL, NULL);
    for (unsigned count = 1; count <= 100; count++) {
        change_at_random(count, count);
    }
    change_at_random(MOST_NODES, 0);
}

TEST(any_number_of_prepared_attachments_commit_without_memory)
{
    int holds = 0;
    cuh_PreparedAttachment prepared[100];
    CUgraphNode nodes[COUNT_OF(prepared)];
    cuh_GraphHandle graph = new_graph();
    fake_intercept(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(prepared); i++) {
        prepared[i] = prepare(graph, &holds);
    }
    allocations_intercept(always);
    for (size_t i = 0; i < COUNT_OF(prepared); i++) {
        nodes[i] = fake_graph_add_node(graph.raw);
        OK(cuh_graph_commit_attachment(&prepared[i], nodes[i]));
    }
    allocations_intercept(NULL);
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        cuh_OpaqueHandle owner;
        OK(cuh_graph_get_attachment(graph, nodes[i], NULL, &owner));
        assert_ptr_equal(owner.raw, &holds);
        cuh_release(&owner);
    }
    cuh_release(&graph);
}

static long allocations_to_replace_and_abandon(cuh_GraphHandle graph, CUgraphNode node, int *holds)
{
    long before = allocations_made();
    attach(graph, node, holds);
    cuh_PreparedAttachment abandoned = prepare(graph, holds);
    cuh_release(&abandoned);
    return allocations_made() - before;
}

TEST(finished_transactions_keep_no_room_in_the_index)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_attached(graph, &holds);
    fake_intercept(NULL, NULL);
    long usual = allocations_to_replace_and_abandon(graph, node, &holds);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(allocations_to_replace_and_abandon(graph, node, &holds), usual);
    }
    cuh_release(&graph);
}
