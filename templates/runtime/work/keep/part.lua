part {
  doc = "Owners that a stream's queued or captured work keeps.",
  parts = { "timeline", "user_object" },
  offers = { "fixture_owners_are_kept", "fixture_two_owners" },
}

role "stream" {
  doc = "A stream.",
  type = "StreamHandle",
  raw = "CUstream",
  fields = { "ContextHandle context" },
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext" }

body "cuh_owners_keep" {
  shorthand = "keep",
  returns = "CUresult",
  params = { "StreamHandle h_stream", "const OpaqueHandle *owners", "size_t count" },
  calls = { "cuStreamIsCapturing" },
  samples = { owners = "fixture_two_owners", count = 2 },
  effect = "fixture_owners_are_kept",
}
