part {
  doc = "Launching a host function that keeps its owners until it has run.",
  parts = { "timeline" },
  offers = { "fixture_host_function", "fixture_host_function_ran" },
}

role "stream" { doc = "A stream.", type = "StreamHandle", raw = "CUstream" }

body "cuh_host_function_launch" {
  shorthand = "run_on_host",
  returns = "CUresult",
  params = {
    "StreamHandle h_stream",
    "CUhostFn function",
    "void *user_data",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
  },
  optional = { "user_data", "owner0", "owner1" },
  calls = { "cuStreamIsCapturing", "cuLaunchHostFunc" },
  samples = { ["function"] = "fixture_host_function" },
  effect = "fixture_host_function_ran",
}
