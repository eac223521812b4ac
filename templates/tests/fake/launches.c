/* A launch queues a graph's nodes one after another, each following only what its edges say. */
#include "nodes.h"

#include <stdlib.h>

static void submit_with_mark(FakeQueue *queue, FakeWorkKind kind, FakeMark *mark,
                             const FakeSite *launch)
{
    fake_submit(queue, (FakeWork){kind, .act.launch = launch, .mark = fake_mark_retain(mark)});
}

static void follow_dependencies(FakeQueue *queue, const FakeNode *node, const FakeSite *launch)
{
    for (size_t i = 0; i < node->dependencies.count; i++) {
        FakeNode *earlier = fake_node_of(node->dependencies.items[i]);
        submit_with_mark(queue, i == 0 ? FAKE_BRANCH : FAKE_WAIT, earlier->mark, launch);
        if (--earlier->unvisited == 0) {
            fake_mark_release(earlier->mark);
        }
    }
}

static void queue_node(FakeQueue *queue, const FakeNode *node, const FakeSite *launch)
{
    const FakeOperation *operation = node->operation;
    size_t child = operation->type == FAKE_CONDITIONAL_NODE ? operation->chosen_body : 0;
    if (child < node->child_count) {
        fake_queue_graph(queue, (FakeObject *)node->children[child], launch);
    } else if (!node->is_disabled) {
        fake_queue_operation(queue, operation, launch);
    }
}

void fake_queue_graph(FakeQueue *queue, FakeObject *graph, const FakeSite *launch)
{
    FakeMark *start = fake_mark_queue(queue, launch);
    FakeMark *end = fake_mark_queue(queue, launch);
    FakeNodes nodes = fake_nodes_in_order(graph);
    for (size_t i = 0; i < nodes.count; i++) {
        FakeNode *node = fake_node_of(nodes.items[i]);
        if (node->dependencies.count == 0) {
            submit_with_mark(queue, FAKE_BRANCH, start, launch);
        }
        follow_dependencies(queue, node, launch);
        queue_node(queue, node, launch);
        node->unvisited = node->dependents.count;
        if (node->unvisited > 0) {
            node->mark = fake_mark_queue(queue, launch);
        } else {
            submit_with_mark(queue, FAKE_RECORD, end, launch);
        }
    }
    submit_with_mark(queue, FAKE_WAIT, end, launch);
    fake_mark_release(start);
    fake_mark_release(end);
    free(nodes.items);
}
