status "keep_until_done" {
  doc = "Holds each owner until the work that is on the stream now has finished, and does not wait for it. On a capturing stream, it holds them for as long as the graph, its copies and their launches live.",
  params = { "StreamHandle h_stream", "const OpaqueHandle *owners", "size_t count" },
  body = "cuh_owners_keep",
}

status "start_cleanup_thread" {
  doc = "Starts a thread that collects for a program that goes idle. A second call does nothing.",
  body = "cuh_cleanup_thread_start",
}
