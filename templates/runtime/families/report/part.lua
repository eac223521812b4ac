part { doc = "The reports that callers make themselves." }

body "cuh_report_caller_status" {
  params = { "const char *operation", "CUresult status", "const char *detail" },
  optional = { "operation", "detail" },
  may_call = { "cuGetErrorName", "cuGetErrorString" },
  bookkeeping = true,
  reports = true,
  samples = { status = "CUDA_ERROR_UNKNOWN" },
}

body "cuh_report_caller_code" {
  params = { "const char *operation", "long code" },
  optional = { "operation" },
  bookkeeping = true,
  reports = true,
}

body "cuh_report_caller_message" {
  params = { "const char *message" },
  optional = { "message" },
  bookkeeping = true,
  reports = true,
}
