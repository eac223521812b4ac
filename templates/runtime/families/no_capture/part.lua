part {
  doc = "Refusing a call that would spoil a stream's capture.",
}

step "cuh_refuse_capture" {
  doc = "Gives CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED for a stream that is capturing, and disturbs nothing.",
  returns = "CUresult",
  params = { "CUstream stream" },
  calls = { "cuStreamIsCapturing" },
  any_caller = true,
}
