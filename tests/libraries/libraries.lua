use { "cublas", "cublaslt", "cudnn", "cufft", "curand", "cusolver", "cusparse", "nccl" }
