/* The arguments that the catalogue names, which work on a real GPU. */
#ifndef DEVICE_SAMPLES_H
#define DEVICE_SAMPLES_H

#include "device.h"

/* A multiple of every granularity that virtual memory has had. */
#define SAMPLE_SIZE ((size_t)2 << 20)

/*
 * It has the variables `counter` and `managed_counter`, and these kernels: store(address),
 * pause(nanoseconds), fetch_1d(texture), fetch_2d(texture) and paint(surface).
 */
extern const char sample_ptx[];
const char *sample_ptx_file(void);

void *sample_zeros(void);
void *sample_host_memory(void);
void *sample_host_object(void);
void sample_callback(void);
void sample_host_function(void *data);
CUstream sample_capturing_stream(void);
CUDA_GRAPH_INSTANTIATE_PARAMS *sample_instantiation(void);

/* The types of these two are newer than CUDA 12.0. */
void *sample_device_resources(void);
void *sample_resource_description(void);

const CUmemPoolProps *sample_pool_properties(void);
const CUmemAllocationProp *sample_memory_properties(void);
const CUmemAccessDesc *sample_access(void);
int sample_exported_physical_memory(void);
void *sample_mapped_address(void);

const CUDA_ARRAY3D_DESCRIPTOR *sample_array_shape(void);
const CUDA_ARRAY_DESCRIPTOR *sample_flat_array_shape(void);
const CUDA_TEXTURE_DESC *sample_point_sampling(void);

/* What a texture reads: the array or memory that was made last, or else an array of its own. */
const CUDA_RESOURCE_DESC *sample_backing(void);
extern CUDA_RESOURCE_DESC latest_backing;

const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *sample_external_memory(void);
const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *sample_external_buffer(void);
const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *sample_external_array(void);

/* These need a second GPU, and skip the test where the two cannot work together like that. */
CUcontext sample_peer_context(void);
const void *sample_multicast_properties(void);

/* These come from a second process, in exporter.c. */
CUipcEventHandle *sample_exported_event(void);
CUipcMemHandle *sample_exported_memory(void);
int sample_exported_pool(void);
CUmemPoolPtrExportData *sample_exported_pool_memory(void);

/* If this process was started as that second one, this does its work and never returns. */
void exporter_run_if_asked(int argc, char **argv);

#endif
