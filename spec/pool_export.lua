factory "export_mempool" {
  doc = "Gives a descriptor through which another process can import a pool.",
  returns = "FileDescriptorHandle",
  params = { "MemoryPoolHandle h_pool" },
  create = "cuMemPoolExportToShareableHandle(out, h_pool, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0)",
}
