/* How the time for a graph's attachments grows with their number, on the fake driver. */
#include "graphs.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUNS 7
#define MOST_GRAPHS 10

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

static cuh_GraphHandle attached_graph(int nodes)
{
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
    return graph;
}

/* Builds `count` graphs, and then releases them. */
static double milliseconds_for_each(int count, int nodes)
{
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        cuh_GraphHandle graphs[MOST_GRAPHS];
        fake_reset();
        double start = now();
        for (int i = 0; i < count; i++) {
            graphs[i] = attached_graph(nodes);
        }
        for (int i = 0; i < count; i++) {
            cuh_release(&graphs[i]);
        }
        double taken = (now() - start) / count;
        best = run == 0 || taken < best ? taken : best;
    }
    return best;
}

/* Ten small graphs take the memory of a large one, which sets the caches' effect aside. */
int main(void)
{
    fake_install();
    double alone = milliseconds_for_each(1, 10000);
    double among_ten = milliseconds_for_each(MOST_GRAPHS, 10000);
    double large = milliseconds_for_each(1, 100000);
    printf("\n100,000 attached nodes: %.1f ms.\n", large);
    printf("10,000: %.1f ms (1/%.1f), or %.1f ms (1/%.1f) as one of ten such graphs.\n", alone,
           large / alone, among_ten, large / among_ten);
    return 0;
}
