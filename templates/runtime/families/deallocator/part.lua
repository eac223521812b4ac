part {
  doc = "Pointers that the embedding program's own allocator takes back.",
  parts = { "deviceptr" },
  offers = {
    "fixture_deallocator_is_registered",
    "fixture_deallocator",
  },
}

role "deallocator" {
  doc = "The callback that gives memory back to an allocator.",
  type = "MRDeallocCallback",
  params = { "HostObject mr", "CUdeviceptr ptr", "size_t size", "StreamHandle stream" },
  sample = "fixture_deallocator",
}

step "cuh_deallocator_run" {
  doc = "Runs a deallocation callback with the host's lock.",
  returns = "CUresult",
  params = {
    "MRDeallocCallback callback",
    "HostObject owner",
    "CUdeviceptr ptr",
    "size_t size",
    "StreamHandle stream",
  },
  bookkeeping = true,
}

step "cuh_deallocator_run_registered" {
  doc = "Runs the deallocation callback that is registered now, if any.",
  returns = "CUresult",
  params = { "HostObject mr", "CUdeviceptr ptr", "size_t size", "StreamHandle stream" },
  bookkeeping = true,
}

step "cuh_deallocator_registered" {
  doc = "Gives the deallocation callback that is registered now, or null.",
  returns = "MRDeallocCallback",
  params = {},
  bookkeeping = true,
}

body "cuh_deallocator_register" {
  params = { "MRDeallocCallback cb" },
  optional = { "cb" },
  bookkeeping = true,
  effect = "fixture_deallocator_is_registered",
}
