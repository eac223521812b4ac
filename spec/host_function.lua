status "launch_host_function" {
  doc = "Queues a CPU function on a stream that is not capturing. The owners live until it has run, and go at a later collection.",
  params = {
    "StreamHandle h_stream",
    "CUhostFn function",
    "void *user_data",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
  },
  optional = { "user_data", "owner0", "owner1" },
  body = "cuh_host_function_launch",
}
