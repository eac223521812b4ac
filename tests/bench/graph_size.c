/* How the time for a graph's attachments grows with their number, on the fake driver. */
#include "graphs.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUNS 7

static void must(CUresult status)
{
    if (status != CUDA_SUCCESS) {
        exit(EXIT_FAILURE);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* Attaches an owner to every node, and then releases the graph. */
static double milliseconds_for(int nodes)
{
    double start = now();
    cuh_GraphHandle graph;
    must(cuh_create_graph_handle(&graph, (CUgraph)fake_new("CUgraph")));
    for (int i = 0; i < nodes; i++) {
        cuh_OpaqueHandle owner;
        cuh_PreparedAttachment prepared;
        must(cuh_make_opaque_malloc(&owner, malloc(1)));
        must(cuh_graph_prepare_attachment(graph, owner, (cuh_OpaqueHandle){0}, &prepared));
        must(cuh_graph_commit_attachment(&prepared, fake_graph_add_node(cuh_as_cu(graph))));
        cuh_release(&owner);
    }
    cuh_release(&graph);
    return now() - start;
}

static double best_of_runs(int nodes)
{
    double best = milliseconds_for(nodes);
    for (int run = 1; run < RUNS; run++) {
        fake_reset();
        double taken = milliseconds_for(nodes);
        best = taken < best ? taken : best;
    }
    return best;
}

int main(void)
{
    fake_install();
    double small = best_of_runs(10000);
    double large = best_of_runs(100000);
    printf("\n10,000 attached nodes: %.1f ms. 100,000: %.1f ms, %.1f times as long.\n", small,
           large, large / small);
    return 0;
}
