part {
  doc = "Giving a library's object to the graph that its stream is capturing when it is released.",
  parts = { "keep" },
}
