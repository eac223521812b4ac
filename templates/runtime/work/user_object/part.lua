part {
  doc = "Handing owners to a graph.",
  parts = { "owners" },
  calls = { "cuGraphRetainUserObject", "cuUserObjectCreate", "cuUserObjectRelease" },
}
