part {
  doc = "Refusing to give the driver a descriptor that a handle would close again.",
}

step "cuh_refuse_owned_memory_fd" {
  doc = "Gives CUDA_ERROR_INVALID_VALUE if a handle owns the descriptor in the description.",
  returns = "CUresult",
  params = { "const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description" },
}

step "cuh_refuse_owned_semaphore_fd" {
  doc = "Gives CUDA_ERROR_INVALID_VALUE if a handle owns the descriptor in the description.",
  returns = "CUresult",
  params = { "const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description" },
}
