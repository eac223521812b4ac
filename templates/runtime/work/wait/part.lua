part {
  doc = "Waiting for a stream during a release.",
  calls = {
    "cuEventCreate",
    "cuEventDestroy",
    "cuEventRecord",
    "cuEventSynchronize",
  },
}

step "cuh_wait_for_stream" {
  doc = "Waits for the work on a stream. It fails, and disturbs nothing, if the stream is capturing.",
  returns = "CUresult",
  params = { "CUstream stream" },
  calls = { "cuStreamIsCapturing", "cuStreamSynchronize" },
  waits = true,
  any_caller = true,
}
