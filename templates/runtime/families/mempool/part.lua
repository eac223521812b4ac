part { doc = "The access that other devices have to a pool." }

step "cuh_mempool_owning_device" {
  doc = "Gives the device that a pool's memory is on, or -1.",
  returns = "int",
  params = { "const CUmemPoolProps *props" },
}

step "cuh_mempool_reset_access" {
  doc = "Takes away any access that a new pool inherited, ignoring failures.",
  params = { "CUmemoryPool pool", "const CUmemPoolProps *props" },
  calls = { "cuDeviceGetCount", "cuMemPoolGetAccess", "cuMemPoolSetAccess" },
}
