part {
  doc = "Peer access that several handles share.",
  calls = { "cuCtxDisablePeerAccess", "cuCtxEnablePeerAccess" },
}
