part {
  doc = "Handing owners to a graph.",
  calls = { "cuGraphRetainUserObject", "cuUserObjectCreate", "cuUserObjectRelease" },
}
