factory "import_external_memory_from_fd" {
  doc = "Imports another API's memory through a descriptor, which stays open. The one in `description` is ignored.",
  returns = "ExternalMemoryHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description",
    "FileDescriptorHandle h_fd",
  },
  context = "h_context",
  create = "cuh_external_memory_import(out, description, h_fd)",
  release = "cuDestroyExternalMemory(raw)",
  tests = { samples = { h_fd = "create_fd_handle_ref" } },
}

factory "import_external_semaphore_from_fd" {
  doc = "Imports another API's semaphore through a descriptor, which stays open. The release first waits for `h_stream`.",
  returns = "ExternalSemaphoreHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description",
    "FileDescriptorHandle h_fd",
    "StreamHandle h_stream",
  },
  context = "h_context",
  create = "cuh_external_semaphore_import(out, description, h_fd)",
  keeps = { stream = "h_stream" },
  release = { "cuh_wait_for_stream(stream)", "cuDestroyExternalSemaphore(raw)" },
  tests = { samples = { h_fd = "create_fd_handle_ref" } },
}
