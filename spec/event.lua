handle "EventHandle" {
  doc = "An event, with the properties that its maker stated.",
  raw = "CUevent",
  registry = true,
  skips_superseded = true,
  fields = {
    "ContextHandle context",
    "int device_id = -1",
    "bool timing_enabled",
    "bool is_blocking_sync",
    "bool ipc_enabled",
  },
}

factory "create_event" {
  doc = "Creates an event in a context. Its properties follow from its flags and that context.",
  returns = "EventHandle",
  params = { "ContextHandle h_context", "unsigned int flags" },
  defaults = { flags = "CU_EVENT_DEFAULT" },
  context = "h_context",
  create = { "cuCtxGetDevice(&device)", "cuEventCreate(out, flags)" },
  keeps = { context = "h_context" },
  stores = {
    device_id = "device",
    timing_enabled = "cuh_flags_enable_timing(flags)",
    is_blocking_sync = "cuh_flags_block(flags)",
    ipc_enabled = "cuh_flags_enable_ipc(flags)",
  },
}

factory "create_event_handle" {
  doc = "As create_event, but it stores the given properties unchecked.",
  origin = "cuda.core",
  returns = "EventHandle",
  params = {
    "ContextHandle h_ctx",
    "unsigned int flags",
    "bool timing_enabled",
    "bool is_blocking_sync",
    "bool ipc_enabled",
    "int device_id",
  },
  context = "h_ctx",
  create = "cuEventCreate(out, flags)",
  release = "cuEventDestroy(raw)",
  keeps = { context = "h_ctx" },
  stores = {
    device_id = "device_id",
    timing_enabled = "timing_enabled",
    is_blocking_sync = "is_blocking_sync",
    ipc_enabled = "ipc_enabled",
  },
}

factory "create_event_handle_for_stream" {
  doc = "Creates an event in the context of a stream, which it does not keep.",
  origin = "cuda.core",
  returns = "EventHandle",
  params = { "CUstream stream", "unsigned int flags" },
  create = {
    "cuh_stream_context(stream, &stream_context)",
    "cuEventCreate(out, flags)",
  },
  context = "stream_context",
  release = "cuEventDestroy(raw)",
  keeps = { context = "stream_context" },
  stores = {
    timing_enabled = "cuh_flags_enable_timing(flags)",
    is_blocking_sync = "cuh_flags_block(flags)",
    ipc_enabled = "cuh_flags_enable_ipc(flags)",
  },
}

factory "create_event_handle_noctx" {
  doc = "Creates an event in the current context.",
  returns = "EventHandle",
  params = { "unsigned int flags" },
  create = "cuEventCreate(out, flags)",
  stores = {
    timing_enabled = "cuh_flags_enable_timing(flags)",
    is_blocking_sync = "cuh_flags_block(flags)",
    ipc_enabled = "cuh_flags_enable_ipc(flags)",
  },
}

factory "create_event_handle_ipc" {
  doc = "Opens an event that another process exported.",
  origin = "cuda.core",
  returns = "EventHandle",
  params = { "const CUipcEventHandle *ipc_handle", "bool is_blocking_sync" },
  create = "cuIpcOpenEventHandle(out, *ipc_handle)",
  release = "cuEventDestroy(raw)",
  stores = { is_blocking_sync = "is_blocking_sync", ipc_enabled = true },
}

ref "create_event_handle_ref" {
  doc = "Gives the registered handle of an event, or else borrows it.",
  origin = "cuda.core",
  returns = "EventHandle",
  params = { "CUevent event" },
}

accessor "get_event_context" {
  doc = "Gives the context that an event was created in, where that is known.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "EventHandle h" },
  field = "context",
}

accessor "get_event_device_id" {
  doc = "Gives the device that was stated for an event, or -1.",
  origin = "cuda.core",
  returns = "int",
  params = { "EventHandle h" },
  field = "device_id",
}

accessor "get_event_timing_enabled" {
  doc = "Tells whether an event was stated to record time.",
  origin = "cuda.core",
  returns = "bool",
  params = { "EventHandle h" },
  field = "timing_enabled",
}

accessor "get_event_is_blocking_sync" {
  doc = "Tells whether waiting for an event was stated to block.",
  origin = "cuda.core",
  returns = "bool",
  params = { "EventHandle h" },
  field = "is_blocking_sync",
}

accessor "get_event_ipc_enabled" {
  doc = "Tells whether an event was stated to be shareable between processes.",
  origin = "cuda.core",
  returns = "bool",
  params = { "EventHandle h" },
  field = "ipc_enabled",
}
