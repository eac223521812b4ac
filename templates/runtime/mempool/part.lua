part { doc = "The access that other devices have to a pool." }

step "cuh_mempool_owning_device" {
  doc = "Gives the device that a pool's memory is on, or -1.",
  returns = "int",
  params = { "const CUmemPoolProps *props" },
}

step "cuh_mempool_revoke_access" {
  doc = "Takes away every other device's access to a pool, ignoring failures.",
  params = { "CUmemoryPool pool", "int owning_device" },
  calls = { "cuDeviceGetCount", "cuMemPoolSetAccess" },
}
