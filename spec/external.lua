handle "ExternalMemoryHandle" {
  doc = "Memory that another API exported.",
  raw = "CUexternalMemory",
  fields = { "ContextHandle context" },
}

handle "ExternalSemaphoreHandle" {
  doc = "A semaphore that another API exported.",
  raw = "CUexternalSemaphore",
  fields = { "DeallocationStream stream" },
}

factory "import_external_memory" {
  doc = "Imports another API's memory. On success the driver owns a descriptor in `description`, so one that a handle owns is refused.",
  returns = "ExternalMemoryHandle",
  params = { "ContextHandle h_context", "const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description" },
  context = "h_context",
  create = { "cuh_refuse_owned_memory_fd(description)", "cuImportExternalMemory(out, description)" },
}

factory "map_external_buffer" {
  doc = "Maps a buffer onto external memory.",
  returns = "DevicePtrHandle",
  params = {
    "ExternalMemoryHandle h_external",
    "const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *description",
  },
  create = "cuExternalMemoryGetMappedBuffer(out, h_external, description)",
  context = "h_external.context",
}

factory "map_external_mipmapped_array" {
  doc = "Maps a mipmapped array onto external memory.",
  returns = "MipmappedArrayHandle",
  params = {
    "ExternalMemoryHandle h_external",
    "const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *description",
  },
  create = "cuExternalMemoryGetMappedMipmappedArray(out, h_external, description)",
  context = "h_external.context",
  keeps = { context = "h_external.context" },
}

factory "import_external_semaphore" {
  doc = "Imports another API's semaphore, and treats a descriptor as import_external_memory does. The release first waits for `h_stream`, where its signals and waits must be.",
  returns = "ExternalSemaphoreHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description",
    "StreamHandle h_stream",
  },
  context = "h_context",
  create = {
    "cuh_refuse_owned_semaphore_fd(description)",
    "cuImportExternalSemaphore(out, description)",
  },
}
