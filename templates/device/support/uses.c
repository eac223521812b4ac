#include "uses.h"

#include "samples.h"

#include <fcntl.h>
#include <string.h>

const Use use_nothing = {0};

/* Contexts, streams and events */

static void queue_in_context(uintptr_t raw, CUstream stream)
{
    (void)stream;
    MUST(DRIVER(cuCtxPushCurrent, 4000)((CUcontext)raw));
    device_keep_busy(NULL);
    MUST(DRIVER(cuCtxPopCurrent, 4000)(NULL));
}

const Use use_context = {.queue = queue_in_context};

static void show_green_context(uintptr_t raw)
{
#if CUDA_VERSION >= 12040
    MUST(DRIVER(cuCtxFromGreenCtx, 12040)(&(CUcontext){NULL}, (CUgreenCtx)raw));
#else
    (void)raw;
#endif
}

const Use use_green_context = {.show = show_green_context};

static void queue_on_stream(uintptr_t raw, CUstream stream)
{
    (void)stream;
    device_keep_busy((CUstream)raw);
}

const Use use_stream = {.queue = queue_on_stream};

static void record_event(uintptr_t raw, CUstream stream)
{
    MUST(DRIVER(cuEventRecord, 2000)((CUevent)raw, stream));
}

const Use use_event = {.queue = record_event};

/* Memory */

static void back_with_memory(uintptr_t raw)
{
    latest_backing = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_LINEAR};
    latest_backing.res.linear.devPtr = raw;
    latest_backing.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
    latest_backing.res.linear.numChannels = 1;
    latest_backing.res.linear.sizeInBytes = sizeof(int);
}

static void write_and_read(uintptr_t raw)
{
    int written = 41;
    int read = 0;
    CUmemorytype type;
    MUST(DRIVER(cuPointerGetAttribute, 4000)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, raw));
    MUST(DRIVER(cuMemcpy, 4000)(raw, (uintptr_t)&written, sizeof written));
    MUST(DRIVER(cuMemcpy, 4000)((uintptr_t)&read, raw, sizeof read));
    assert_int_equal(read, written);
}

static void store_to(uintptr_t raw, CUstream stream)
{
    device_launch("store", stream, raw);
}

const Use use_memory = {.prepare = back_with_memory, .show = write_and_read, .queue = store_to};

static void allow_mapping(uintptr_t raw)
{
    MUST(DRIVER(cuMemSetAccess, 10020)(raw, SAMPLE_SIZE, sample_access(), 1));
    back_with_memory(raw);
}

const Use use_mapping = {.prepare = allow_mapping, .show = write_and_read, .queue = store_to};

static void map_and_unmap(CUdeviceptr range, CUmemGenericAllocationHandle memory)
{
    MUST(DRIVER(cuMemMap, 10020)(range, SAMPLE_SIZE, 0, memory, 0));
    MUST(DRIVER(cuMemSetAccess, 10020)(range, SAMPLE_SIZE, sample_access(), 1));
    write_and_read(range);
    MUST(DRIVER(cuMemUnmap, 10020)(range, SAMPLE_SIZE));
}

static void show_address_range(uintptr_t raw)
{
    CUmemGenericAllocationHandle memory = 0;
    MUST(DRIVER(cuMemCreate, 10020)(&memory, SAMPLE_SIZE, sample_memory_properties(), 0));
    map_and_unmap(raw, memory);
    MUST(DRIVER(cuMemRelease, 10020)(memory));
}

const Use use_address_range = {.show = show_address_range};

static void show_physical_memory(uintptr_t raw)
{
    CUdeviceptr range = 0;
    MUST(DRIVER(cuMemAddressReserve, 10020)(&range, SAMPLE_SIZE, 0, 0, 0));
    map_and_unmap(range, raw);
    MUST(DRIVER(cuMemAddressFree, 10020)(range, SAMPLE_SIZE));
}

const Use use_physical_memory = {.show = show_physical_memory};

static void allow_pool(uintptr_t raw)
{
    MUST(DRIVER(cuMemPoolSetAccess, 11020)((CUmemoryPool)raw, sample_access(), 1));
}

static void allocate_and_store(uintptr_t raw, CUstream stream)
{
    CUdeviceptr memory = 0;
    MUST(DRIVER(cuMemAllocFromPoolAsync, 11020)(&memory, sizeof(int), (CUmemoryPool)raw, stream));
    store_to(memory, stream);
    MUST(DRIVER(cuMemFreeAsync, 11020)(memory, stream));
}

const Use use_pool = {.prepare = allow_pool, .queue = allocate_and_store};

static void import_and_free(uintptr_t raw)
{
    CUdeviceptr memory = 0;
    MUST(DRIVER(cuMemPoolImportPointer, 11020)(&memory, (CUmemoryPool)raw,
                                               sample_exported_pool_memory()));
    write_and_read(memory);
    MUST(DRIVER(cuMemFreeAsync, 11020)(memory, device_stream()));
}

const Use use_imported_pool = {.prepare = allow_pool, .show = import_and_free};

static void show_external_memory(uintptr_t raw)
{
    CUdeviceptr buffer = 0;
    MUST(DRIVER(cuExternalMemoryGetMappedBuffer, 10000)(&buffer, (CUexternalMemory)raw,
                                                        sample_external_buffer()));
    write_and_read(buffer);
    MUST(DRIVER(cuMemFree, 3020)(buffer));
}

const Use use_external_memory = {.show = show_external_memory};

static void show_descriptor(uintptr_t raw)
{
    assert_int_not_equal(fcntl((int)raw, F_GETFD), -1);
}

const Use use_descriptor = {.show = show_descriptor};

/* Arrays and textures */

static void back_with_array(uintptr_t raw)
{
    latest_backing = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY};
    latest_backing.res.array.hArray = (CUarray)raw;
}

static void show_array(uintptr_t raw)
{
    MUST(DRIVER(cuArray3DGetDescriptor, 3020)(&(CUDA_ARRAY3D_DESCRIPTOR){0}, (CUarray)raw));
}

/* The surface is left to the end of the process, since only the array is on trial. */
static void paint_array(uintptr_t raw, CUstream stream)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {0};
    CUsurfObject surface = 0;
    MUST(DRIVER(cuArray3DGetDescriptor, 3020)(&shape, (CUarray)raw));
    if (shape.Flags & CUDA_ARRAY3D_SURFACE_LDST) {
        back_with_array(raw);
        MUST(DRIVER(cuSurfObjectCreate, 5000)(&surface, &latest_backing));
        device_launch("paint", stream, surface);
    }
}

const Use use_array = {.prepare = back_with_array, .show = show_array, .queue = paint_array};

static void back_with_mipmap(uintptr_t raw)
{
    latest_backing = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
    latest_backing.res.mipmap.hMipmappedArray = (CUmipmappedArray)raw;
}

static void paint_first_level(uintptr_t raw, CUstream stream)
{
    CUarray level = NULL;
    MUST(DRIVER(cuMipmappedArrayGetLevel, 5000)(&level, (CUmipmappedArray)raw, 0));
    paint_array((uintptr_t)level, stream);
}

const Use use_mipmapped_array = {.prepare = back_with_mipmap, .queue = paint_first_level};

static void fetch(uintptr_t raw, CUstream stream)
{
    device_launch(latest_backing.resType == CU_RESOURCE_TYPE_LINEAR ? "fetch_1d" : "fetch_2d",
                  stream, raw);
}

const Use use_texture = {.queue = fetch};

static void paint(uintptr_t raw, CUstream stream)
{
    device_launch("paint", stream, raw);
}

const Use use_surface = {.queue = paint};

/* Code and graphs */

static void launch_function(uintptr_t raw, CUstream stream)
{
    uint64_t nowhere = 0;
    MUST(DRIVER(cuLaunchKernel, 4000)((CUfunction)raw, 1, 1, 1, 1, 1, 1, 0, stream,
                                      (void *[]){&nowhere}, NULL));
}

const Use use_function = {.queue = launch_function};

static void launch_from_module(uintptr_t raw, CUstream stream)
{
    CUfunction function = NULL;
    MUST(DRIVER(cuModuleGetFunction, 2000)(&function, (CUmodule)raw, "store"));
    launch_function((uintptr_t)function, stream);
}

const Use use_module = {.queue = launch_from_module};

static void launch_from_library(uintptr_t raw, CUstream stream)
{
    CUkernel kernel = NULL;
    MUST(DRIVER(cuLibraryGetKernel, 12000)(&kernel, (CUlibrary)raw, "store"));
    launch_function((uintptr_t)kernel, stream);
}

const Use use_library = {.queue = launch_from_library};

/* Until it is complete, a link state belongs to the thread that made it. */
static void complete_link(uintptr_t raw)
{
    void *image = NULL;
    size_t size = 0;
    MUST(DRIVER(cuLinkAddData, 6050)((CUlinkState)raw, CU_JIT_INPUT_PTX, (void *)sample_ptx,
                                     strlen(sample_ptx) + 1, "sample", 0, NULL, NULL));
    MUST(DRIVER(cuLinkComplete, 5050)((CUlinkState)raw, &image, &size));
    assert_int_not_equal(size, 0);
}

const Use use_link_state = {.prepare = complete_link};

static void add_node(uintptr_t raw)
{
    MUST(DRIVER(cuGraphAddEmptyNode, 10000)(&(CUgraphNode){NULL}, (CUgraph)raw, NULL, 0));
}

static void add_memset_node(uintptr_t raw)
{
    CUDA_MEMSET_NODE_PARAMS params = {.elementSize = 1, .width = 1, .height = 1};
    MUST(DRIVER(cuMemAlloc, 3020)(&params.dst, 1));
    MUST(DRIVER(cuGraphAddMemsetNode, 10000)(&(CUgraphNode){NULL}, (CUgraph)raw, NULL, 0, &params,
                                             device_current_context()));
}

static void add_node_and_clone(uintptr_t raw)
{
    CUgraph clone = NULL;
    add_node(raw);
    MUST(DRIVER(cuGraphClone, 10000)(&clone, (CUgraph)raw));
    MUST(DRIVER(cuGraphDestroy, 10000)(clone));
}

const Use use_graph = {.show = add_node_and_clone, .fill = add_memset_node};

static void launch_exec(uintptr_t raw, CUstream stream)
{
    MUST(DRIVER(cuGraphLaunch, 10000)((CUgraphExec)raw, stream));
}

const Use use_exec = {.queue = launch_exec};

static void lend_to_graph(uintptr_t raw)
{
    CUgraph graph = NULL;
    MUST(DRIVER(cuGraphCreate, 10000)(&graph, 0));
    MUST(DRIVER(cuGraphRetainUserObject, 11030)(graph, (CUuserObject)raw, 1, 0));
    MUST(DRIVER(cuGraphDestroy, 10000)(graph));
}

const Use use_user_object = {.show = lend_to_graph};
