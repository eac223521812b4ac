-- The classes of the error codes. Any code that is not named here is ordinary.

-- The words by which the headers' comments mark a class.
evidence {
  sticky = "must be terminated and relaunched",
  context_fatal = "cannot be used anymore",
}

-- `keyword` is expected in the driver's own description of the code.
sticky "CUDA_ERROR_CONTAINED" { number = 226, keyword = "peer GPU memory", since = 12080 }
sticky "CUDA_ERROR_ILLEGAL_ADDRESS" { number = 700, keyword = "illegal memory access" }
sticky "CUDA_ERROR_LAUNCH_TIMEOUT" { number = 702, keyword = "timed out" }
sticky "CUDA_ERROR_HARDWARE_STACK_ERROR" { number = 714, keyword = "stack" }
sticky "CUDA_ERROR_ILLEGAL_INSTRUCTION" { number = 715, keyword = "illegal instruction" }
sticky "CUDA_ERROR_MISALIGNED_ADDRESS" { number = 716, keyword = "misaligned" }
sticky "CUDA_ERROR_INVALID_ADDRESS_SPACE" { number = 717, keyword = "address space" }
sticky "CUDA_ERROR_INVALID_PC" { number = 718, keyword = "program counter" }
sticky "CUDA_ERROR_LAUNCH_FAILED" { number = 719, keyword = "launch failure" }
sticky "CUDA_ERROR_TENSOR_MEMORY_LEAK" { number = 721, keyword = "tensor memory", since = 12080 }
sticky "CUDA_ERROR_MPS_CLIENT_TERMINATED" { number = 810, keyword = "MPS client" }
sticky "CUDA_ERROR_EXTERNAL_DEVICE" { number = 911, keyword = "external" }

context_fatal "CUDA_ERROR_ASSERT" { number = 710, keyword = "assert" }

waiver "cudaErrorAssert" {
  marked = "sticky",
  reason = "The driver's header gives up only the context, and the driver is what this layer calls.",
}

ordinary "CUDA_ERROR_ECC_UNCORRECTABLE" {
  number = 214,
  reason = "A memory fault in hardware, but neither header asks for a new process.",
}

ordinary "CUDA_ERROR_NVLINK_UNCORRECTABLE" {
  number = 220,
  reason = "A link fault in hardware, but neither header asks for a new process.",
}
