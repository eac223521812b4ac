handle "StreamHandle" {
  doc = "A stream, or one of the default-stream tokens.",
  raw = "CUstream",
  role = "stream",
  registry = true,
  skips_superseded = true,
  fields = { "ContextHandle context" },
}

factory "create_stream_handle" {
  doc = "Creates a stream in a context.",
  origin = "cuda.core",
  returns = "StreamHandle",
  params = { "ContextHandle h_ctx", "unsigned int flags", "int priority" },
  defaults = { flags = "CU_STREAM_DEFAULT", priority = 0 },
  context = "h_ctx",
  create = {
    "cuStreamCreateWithPriority(out, flags, priority)",
    if_green = "cuGreenCtxStreamCreate(out, h_ctx.green_ctx, flags, priority)",
  },
  release = "cuStreamDestroy(raw)",
  keeps = { context = "h_ctx" },
  tests = { samples = { flags = "CU_STREAM_NON_BLOCKING" } },
}

ref "create_stream_handle_ref" {
  doc = "Gives the registered handle of a stream, or else borrows it.",
  origin = "cuda.core",
  returns = "StreamHandle",
  params = { "CUstream stream" },
}

wrap "create_stream_handle_with_owner" {
  doc = "Wraps a stream that a host object owns, unless this layer made the stream.",
  origin = "cuda.core",
  returns = "StreamHandle",
  params = { "CUstream stream", "HostObject owner" },
  raw = "stream",
  no_release = "Its owner destroys it.",
  keeps = { "owner" },
  borrows_without = "owner",
  reuses = "context",
  unregistered = true,
}

wrap "create_context_bound_legacy_stream" {
  doc = "Names the legacy stream of one particular context.",
  origin = "cuda.core",
  returns = "StreamHandle",
  params = { "ContextHandle h_context" },
  empty_gives_empty = true,
  raw = "CU_STREAM_LEGACY",
  no_release = "A token is not a resource.",
  keeps = { context = "h_context" },
  unregistered = true,
}

accessor "get_stream_context" {
  doc = "Gives the context that a stream handle holds, without asking the driver.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "StreamHandle h" },
  field = "context",
}

constant "get_legacy_stream" {
  doc = "Borrows the token of the legacy default stream.",
  origin = "cuda.core",
  returns = "StreamHandle",
  raw = "CU_STREAM_LEGACY",
}

constant "get_per_thread_stream" {
  doc = "Borrows the token of the per-thread default stream.",
  origin = "cuda.core",
  returns = "StreamHandle",
  raw = "CU_STREAM_PER_THREAD",
}
