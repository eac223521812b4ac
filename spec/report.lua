procedure "report_cuda_error" {
  doc = 'Reports a failed call that cannot be returned. `detail` replaces the word "failed".',
  origin = "cuda.core",
  params = { "const char *operation", "CUresult status", "const char *detail" },
  optional = { "operation", "detail" },
  body = "cuh_report_caller_status",
}

procedure "report_status_code" {
  doc = "Reports a nonzero code of a library other than the driver.",
  origin = "cuda.core",
  params = { "const char *operation", "long code" },
  optional = { "operation" },
  body = "cuh_report_caller_code",
}

procedure "report_message" {
  doc = "Reports a message as it is.",
  origin = "cuda.core",
  params = { "const char *message" },
  optional = { "message" },
  body = "cuh_report_caller_message",
}
