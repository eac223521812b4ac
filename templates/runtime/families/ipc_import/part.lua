part {
  doc = "One import for each exported pool allocation.",
  parts = { "free" },
}

role "memory_pool" { doc = "A memory pool.", type = "MemoryPoolHandle", raw = "CUmemoryPool" }

body "cuh_deviceptr_import" {
  returns = "CUresult",
  params = {
    "out DevicePtrHandle *out",
    "MemoryPoolHandle h_pool",
    "const void *export_data",
    "StreamHandle h_stream",
  },
  optional = { "h_stream" },
  keeps = { "h_pool", stream = "h_stream" },
  release_context = "stream",
  amounts_to = "cuMemPoolImportPointer(out, h_pool, export_data)",
  calls = { "cuMemPoolImportPointer" },
  release_calls = { "cuMemFreeAsync" },
  bookkeeping = true,
}
