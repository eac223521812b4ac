handle "ContextHandle" {
  doc = "A context: primary, green or someone else's.",
  raw = "CUcontext",
  role = "context",
  registry = true,
  fields = { "GreenCtxHandle green_ctx" },
  tests = { sample = "get_primary_context" },
}

handle "GreenCtxHandle" {
  doc = "A green context, which is a share of a device.",
  raw = "CUgreenCtx",
}

factory "get_primary_context" {
  doc = "Gives a device's primary context, cached for this thread, without making it current.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "int device_id" },
  body = "cuh_primary_context_retain",
}

factory "get_current_context" {
  doc = "Gives the calling thread's context, or an empty handle where it has none.",
  origin = "cuda.core",
  returns = "ContextHandle",
  body = "cuh_current_context",
  borrowed = true,
}

factory "get_runtime_context" {
  doc = "Gives the context that the CUDA runtime API would use now: the current one, or else the primary context of device 0. It initializes the driver if need be, and makes nothing current.",
  returns = "ContextHandle",
  body = "cuh_runtime_context",
  borrowed = true,
}

ref "create_context_handle_ref" {
  doc = "Gives the registered handle of a context, or else borrows it.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "CUcontext ctx" },
  empty_gives_empty = true,
}

factory "create_green_ctx_handle" {
  doc = "Creates a green context from device resources.",
  origin = "cuda.core",
  returns = "GreenCtxHandle",
  params = {
    "CUdevResource *resources",
    "unsigned int nbResources",
    "CUdevice dev",
    "unsigned int flags",
  },
  create = {
    "cuDevResourceGenerateDesc(&desc, resources, nbResources)",
    "cuGreenCtxCreate(out, desc, dev, flags)",
  },
  release = "cuGreenCtxDestroy(raw)",
}

ref "create_green_ctx_handle_ref" {
  doc = "Borrows a green context.",
  origin = "cuda.core",
  returns = "GreenCtxHandle",
  params = { "CUgreenCtx ctx" },
  empty_gives_empty = true,
}

factory "create_context_handle_from_green_ctx" {
  doc = "Gives the context through which a green context is used.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "GreenCtxHandle h_green_ctx" },
  empty_gives_empty = true,
  create = "cuCtxFromGreenCtx(out, h_green_ctx)",
  no_release = "It is destroyed with its green context.",
  keeps = { green_ctx = "h_green_ctx" },
  reuses = "green_ctx",
}

accessor "get_context_green_ctx" {
  doc = "Gives the green context behind a context, or an empty handle for a plain one.",
  origin = "cuda.core",
  returns = "GreenCtxHandle",
  params = { "ContextHandle h" },
  field = "green_ctx",
}

status "context_synchronize" {
  doc = "Waits for all work in a context.",
  origin = "cuda.core",
  params = { "ContextHandle h_context" },
  context = "h_context",
  call = "cuCtxSynchronize()",
}

status "context_get_stream_priority_range" {
  doc = "Tells which priorities a context's streams can have.",
  origin = "cuda.core",
  params = { "ContextHandle h_context", "out int *least_priority", "out int *greatest_priority" },
  context = "h_context",
  call = "cuCtxGetStreamPriorityRange(least_priority, greatest_priority)",
}

status "context_get_device" {
  doc = "Tells which device a context is on.",
  origin = "cuda.core",
  params = { "ContextHandle h_context", "out CUdevice *device" },
  context = "h_context",
  call = "cuCtxGetDevice(device)",
}

procedure "set_context_restore_fault_for_testing" {
  doc = "Makes this thread's next context restoration fail with `status`; success disarms it.",
  origin = "cuda.core",
  params = { "CUresult status" },
  body = "cuh_scope_arm_fault",
}
