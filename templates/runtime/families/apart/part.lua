part {
  doc = "Ending a library's object on a thread of its own, since that call may never return.",
  parts = { "apis" },
}
