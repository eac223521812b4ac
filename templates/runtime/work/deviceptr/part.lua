part {
  doc = "The stream that a pointer is freed on.",
  parts = { "context" },
  offers = { "fixture_stream_is_set", "DeallocationStream" },
}

role "stream" {
  doc = "A stream.",
  type = "StreamHandle",
  raw = "CUstream",
  fields = { "ContextHandle context" },
}

role "device_pointer" {
  doc = "A pointer that a device can use.",
  type = "DevicePtrHandle",
  raw = "CUdeviceptr",
  fields = { "DeallocationStream stream" },
}

body "cuh_deviceptr_set_stream" {
  returns = "CUresult",
  params = { "DevicePtrHandle h", "StreamHandle h_stream" },
  optional = { "h_stream" },
  may_call = { "cuCtxGetCurrent" },
  bookkeeping = true,
  effect = "fixture_stream_is_set",
}
