part {
  doc = "Waiting for the whole device during a release.",
}

step "cuh_wait_for_device" {
  doc = "Waits for all work in the current context, and unlike cuCtxSynchronize spoils no capture.",
  returns = "CUresult",
  params = {},
  calls = { "cuMemFreeHost", "cuMemHostAlloc" },
  any_caller = true,
}
