#include "graph_work.h"

#include "device/device.h"
#include "graph_driver.h"

#include <sched.h>
#include <stdatomic.h>

static atomic_int live_owners;
static CUgraphNode nodes[MOST_NODES];
static CUuserObject objects[MOST_NODES];

void graph_work_run(void (*side)(int nodes), int count)
{
    side(count);
    while (live_owners != 0) {
        sched_yield();
        cuh_retry_deferred_cleanup();
    }
}

static void CUDA_CB end_raw_owner(void *payload)
{
    (void)payload;
    live_owners--;
}

static CUuserObject raw_attach(CUgraph graph)
{
    live_owners++;
    return driver_add_user_object(graph, end_raw_owner);
}

static CUgraph raw_attached_graph(int count)
{
    CUgraph graph = driver_new_graph();
    for (int i = 0; i < count; i++) {
        objects[i] = raw_attach(graph);
        nodes[i] = driver_add_node(graph);
    }
    return graph;
}

static void raw_build(int count)
{
    driver_destroy_graph(raw_attached_graph(count));
}

static void raw_replace(int count)
{
    CUgraph graph = raw_attached_graph(count);
    for (int i = 0; i < count; i++) {
        raw_attach(graph);
        driver_release_user_object(graph, objects[i]);
    }
    driver_destroy_graph(graph);
}

static void raw_clone(int count)
{
    CUgraph graph = raw_attached_graph(count);
    CUgraph clone = driver_clone_graph(graph);
    for (int i = 0; i < count; i++) {
        driver_find_copy(nodes[i], clone);
    }
    driver_destroy_graph(graph);
    driver_destroy_graph(clone);
}

static void raw_embed(int count)
{
    CUgraph graph = driver_new_graph();
    CUgraph source = driver_new_graph();
    for (int i = 0; i < count; i++) {
        CUgraph child;
        nodes[i] = driver_embed(graph, source, &child);
    }
    for (int i = 0; i < count; i++) {
        driver_destroy_node(nodes[i]);
    }
    driver_destroy_graph(source);
    driver_destroy_graph(graph);
}

static void end_owner(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)owner, (void)ptr, (void)size, (void)stream;
    live_owners--;
}

static cuh_PreparedAttachment prepare_new_owner(cuh_GraphHandle graph)
{
    cuh_DevicePtrHandle pointer;
    MUST(cuh_deviceptr_create_with_deallocator(&pointer, 1, 1, nodes, end_owner));
    live_owners++;
    cuh_OpaqueHandle owner = cuh_as_opaque(pointer);
    cuh_PreparedAttachment prepared;
    MUST(cuh_graph_prepare_attachment(graph, owner, (cuh_OpaqueHandle){0}, &prepared));
    cuh_release(&owner);
    cuh_release(&pointer);
    return prepared;
}

static cuh_GraphHandle adopt(CUgraph raw)
{
    cuh_GraphHandle graph;
    MUST(cuh_create_graph_handle(&graph, raw));
    return graph;
}

static cuh_GraphHandle attached_graph(int count)
{
    cuh_GraphHandle graph = adopt(driver_new_graph());
    for (int i = 0; i < count; i++) {
        cuh_PreparedAttachment prepared = prepare_new_owner(graph);
        nodes[i] = driver_add_node(cuh_as_cu(graph));
        MUST(cuh_graph_commit_attachment(&prepared, nodes[i]));
    }
    return graph;
}

static void layer_build(int count)
{
    cuh_GraphHandle graph = attached_graph(count);
    cuh_release(&graph);
}

static void layer_replace(int count)
{
    cuh_GraphHandle graph = attached_graph(count);
    for (int i = 0; i < count; i++) {
        cuh_PreparedAttachment prepared = prepare_new_owner(graph);
        MUST(cuh_graph_commit_attachment(&prepared, nodes[i]));
    }
    cuh_release(&graph);
}

static void layer_clone(int count)
{
    cuh_GraphHandle graph = attached_graph(count);
    cuh_GraphHandle clone = adopt(driver_clone_graph(cuh_as_cu(graph)));
    MUST(cuh_graph_clone_attachments(clone, graph));
    cuh_release(&graph);
    cuh_release(&clone);
}

static void layer_embed(int count)
{
    cuh_GraphHandle graph = adopt(driver_new_graph());
    CUgraph source = driver_new_graph();
    for (int i = 0; i < count; i++) {
        CUgraph raw;
        cuh_GraphHandle child;
        nodes[i] = driver_embed(cuh_as_cu(graph), source, &raw);
        MUST(cuh_create_child_graph_handle(&child, raw, graph, nodes[i]));
        cuh_release(&child);
    }
    for (int i = 0; i < count; i++) {
        driver_destroy_node(nodes[i]);
        cuh_invalidate_child_graph_state(graph, nodes[i]);
    }
    driver_destroy_graph(source);
    cuh_release(&graph);
}

const Work graph_work[] = {
    {"attach to each node", raw_build, layer_build},
    {"attach, and replace each", raw_replace, layer_replace},
    {"attach, and clone", raw_clone, layer_clone},
    {"embed a graph in each, and delete each", raw_embed, layer_embed},
    {0},
};
