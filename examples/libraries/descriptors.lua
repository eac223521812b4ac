api "light" {
  header = "cublasLt.h",
  files = { "libcublasLt.so.13" },
  status = "cublasStatus_t",
  success = "CUBLAS_STATUS_SUCCESS",
  status_name = "cublasLtGetStatusName",
}

resource "matrix layout" {
  api = "light",
  type = "cublasLtMatrixLayout_t",
  lives_in_context = false,
  made_by = {
    {
      "cublasLtMatrixLayoutCreate(out, type, rows, columns, stride)",
      samples = { rows = "2", columns = "2", stride = "2" },
    },
  },
  ended_by = {
    {
      "cublasLtMatrixLayoutDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "multiplication" {
  api = "light",
  type = "cublasLtMatmulDesc_t",
  lives_in_context = false,
  made_by = {
    {
      "cublasLtMatmulDescCreate(out, compute, scale)",
      samples = { compute = "CUBLAS_COMPUTE_32F" },
    },
  },
  ended_by = {
    {
      "cublasLtMatmulDescDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "LayoutHandle" { doc = "The layout of a matrix.", raw = "cublasLtMatrixLayout_t" }
handle "MultiplicationHandle" { doc = "A multiplication.", raw = "cublasLtMatmulDesc_t" }

factory "create_layout" {
  doc = "Describes a matrix of floats.",
  returns = "LayoutHandle",
  params = { "uint64_t rows", "uint64_t columns", "int64_t stride" },
  create = "cublasLtMatrixLayoutCreate(out, CUDA_R_32F, rows, columns, stride)",
}

factory "create_multiplication" {
  doc = "Describes a multiplication.",
  returns = "MultiplicationHandle",
  params = { "cublasComputeType_t compute", "cudaDataType_t scale" },
  create = "cublasLtMatmulDescCreate(out, compute, scale)",
}
