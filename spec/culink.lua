handle "CuLinkHandle" {
  doc = "A link in progress in the driver's own linker.",
  raw = "CUlinkState",
}

wrap "create_culink_handle" {
  doc = "Adopts a link state, on the thread that made it.",
  origin = "cuda.core",
  returns = "CuLinkHandle",
  params = { "CUlinkState state" },
  raw = "state",
  release = "cuLinkDestroy(raw)",
}

ref "create_culink_handle_ref" {
  doc = "Borrows a link state.",
  origin = "cuda.core",
  returns = "CuLinkHandle",
  params = { "CUlinkState state" },
}
