part {
  doc = "Releases that follow a deallocation stream, on whichever thread they come to run.",
  parts = { "deviceptr", "pool_frees" },
  calls = { "cuMemFree", "cuStreamSynchronize", "cuStreamWaitEvent" },
}
