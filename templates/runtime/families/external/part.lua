part {
  doc = "Importing through a copy of a descriptor, since the driver takes the one that it gets.",
}

step "cuh_external_memory_import" {
  doc = "Imports memory from a descriptor that stays open.",
  returns = "CUresult",
  params = {
    "out CUexternalMemory *memory",
    "const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description",
    "int fd",
  },
  calls = { "cuImportExternalMemory" },
}

step "cuh_external_semaphore_import" {
  doc = "Imports a semaphore from a descriptor that stays open.",
  returns = "CUresult",
  params = {
    "out CUexternalSemaphore *semaphore",
    "const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description",
    "int fd",
  },
  calls = { "cuImportExternalSemaphore" },
}
