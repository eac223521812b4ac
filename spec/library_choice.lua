status "choose_library_copy" {
  doc = "Says which of several loaded copies of a library makes new objects, by the address of any of its functions. Call it before that library's first factory.",
  params = { "const void *function" },
  body = "cuh_api_choose",
}
