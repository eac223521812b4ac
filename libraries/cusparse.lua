api "cusparse" {
  header = "cusparse.h",
  header_macro = "CUSPARSE_VER_MAJOR",
  files = { "libcusparse.so.12" },
  windows_files = { "cusparse64_12.dll" },
  status = "cusparseStatus_t",
  success = "CUSPARSE_STATUS_SUCCESS",
  statuses = {
    CUSPARSE_STATUS_NOT_INITIALIZED = "CUDA_ERROR_NOT_INITIALIZED",
    CUSPARSE_STATUS_ALLOC_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    CUSPARSE_STATUS_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE",
    CUSPARSE_STATUS_ARCH_MISMATCH = "CUDA_ERROR_NOT_SUPPORTED",
    CUSPARSE_STATUS_NOT_SUPPORTED = "CUDA_ERROR_NOT_SUPPORTED",
  },
  status_name = "cusparseGetErrorName",
}

resource "cuSPARSE handle" {
  api = "cusparse",
  type = "cusparseHandle_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = { { "cusparseCreate(out)" } },
  ended_by = {
    {
      "cusparseDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = false,
      running_work = "spares",
    },
  },
  reset_by = {
    "cusparseSetPointerMode(it, CUSPARSE_POINTER_MODE_HOST)",
  },
}

resource "cuSPARSE sparse matrix" {
  api = "cusparse",
  type = "cusparseSpMatDescr_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = false,
  made_by = {
    {
      "cusparseCreateCsr(out, rows, columns, entries, row_offsets, column_indices, values, offset_type, index_type, index_base, value_type)",
      parents = {
        row_offsets = "device memory",
        column_indices = "device memory",
        values = "device memory",
      },
      samples = {
        rows = "2",
        columns = "2",
        entries = "1",
        offset_type = "CUSPARSE_INDEX_32I",
        index_type = "CUSPARSE_INDEX_32I",
      },
    },
  },
  ended_by = {
    {
      "cusparseDestroySpMat(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "cuSPARSE dense matrix" {
  api = "cusparse",
  type = "cusparseDnMatDescr_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = false,
  made_by = {
    {
      "cusparseCreateDnMat(out, rows, columns, stride, values, value_type, order)",
      parents = { values = "device memory" },
      samples = { rows = "2", columns = "2", stride = "2", order = "CUSPARSE_ORDER_COL" },
    },
  },
  ended_by = {
    {
      "cusparseDestroyDnMat(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "cuSPARSE dense vector" {
  api = "cusparse",
  type = "cusparseDnVecDescr_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = false,
  made_by = {
    {
      "cusparseCreateDnVec(out, length, values, value_type)",
      parents = { values = "device memory" },
      samples = { length = "2" },
    },
  },
  ended_by = {
    {
      "cusparseDestroyDnVec(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "CusparseHandle" {
  doc = "A cuSPARSE handle.",
  raw = "cusparseHandle_t",
}

handle "CusparseSpMatHandle" {
  doc = "cuSPARSE's descriptor of a sparse matrix.",
  raw = "cusparseSpMatDescr_t",
}

handle "CusparseDnMatHandle" {
  doc = "cuSPARSE's descriptor of a dense matrix.",
  raw = "cusparseDnMatDescr_t",
}

handle "CusparseDnVecHandle" {
  doc = "cuSPARSE's descriptor of a dense vector.",
  raw = "cusparseDnVecDescr_t",
}

factory "acquire_cusparse_handle" {
  doc = "Gives a new or a reused cuSPARSE handle that works on a stream, with every setting at its default. Do not change its stream.",
  returns = "CusparseHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream" },
  context = "h_context",
  create = { "cusparseCreate(out)", "cusparseSetStream(raw, h_stream)" },
  recycles = true,
}

factory "create_cusparse_csr" {
  doc = "Describes a sparse matrix in CSR form, whose arrays may be empty where it has no entries. The types are a cusparseIndexType_t each, a cusparseIndexBase_t and a cudaDataType.",
  returns = "CusparseSpMatHandle",
  params = {
    "int64_t rows",
    "int64_t columns",
    "int64_t entries",
    "DevicePtrHandle h_row_offsets",
    "DevicePtrHandle h_column_indices",
    "DevicePtrHandle h_values",
    "cusparseIndexType_t offset_type",
    "cusparseIndexType_t index_type",
    "cusparseIndexBase_t index_base",
    "cudaDataType value_type",
  },
  optional = { "h_row_offsets", "h_column_indices", "h_values" },
  create = "cusparseCreateCsr(out, rows, columns, entries, pointer(h_row_offsets), pointer(h_column_indices), pointer(h_values), offset_type, index_type, index_base, value_type)",
}

factory "create_cusparse_dense_matrix" {
  doc = "Describes a dense matrix, whose leading dimension is `stride`. The last two are a cudaDataType and a cusparseOrder_t.",
  returns = "CusparseDnMatHandle",
  params = {
    "int64_t rows",
    "int64_t columns",
    "int64_t stride",
    "DevicePtrHandle h_values",
    "cudaDataType value_type",
    "cusparseOrder_t order",
  },
  optional = { "h_values" },
  create = "cusparseCreateDnMat(out, rows, columns, stride, pointer(h_values), value_type, order)",
}

factory "create_cusparse_dense_vector" {
  doc = "Describes a dense vector. Its type is a cudaDataType.",
  returns = "CusparseDnVecHandle",
  params = { "int64_t length", "DevicePtrHandle h_values", "cudaDataType value_type" },
  optional = { "h_values" },
  create = "cusparseCreateDnVec(out, length, pointer(h_values), value_type)",
}

ref "cusparse_handle_ref" {
  doc = "Borrows a cuSPARSE handle.",
  returns = "CusparseHandle",
  params = { "cusparseHandle_t handle" },
}

ref "cusparse_sparse_matrix_ref" {
  doc = "Borrows the descriptor of a sparse matrix.",
  returns = "CusparseSpMatHandle",
  params = { "cusparseSpMatDescr_t descriptor" },
}

ref "cusparse_dense_matrix_ref" {
  doc = "Borrows the descriptor of a dense matrix.",
  returns = "CusparseDnMatHandle",
  params = { "cusparseDnMatDescr_t descriptor" },
}

ref "cusparse_dense_vector_ref" {
  doc = "Borrows the descriptor of a dense vector.",
  returns = "CusparseDnVecHandle",
  params = { "cusparseDnVecDescr_t descriptor" },
}
