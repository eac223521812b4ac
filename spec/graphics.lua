handle "GraphicsResourceHandle" {
  doc = "A graphics buffer or image that is registered with CUDA.",
  raw = "CUgraphicsResource",
}

wrap "create_graphics_resource_handle" {
  doc = "Adopts a registered graphics resource.",
  origin = "cuda.core",
  returns = "GraphicsResourceHandle",
  params = { "CUgraphicsResource resource" },
  raw = "resource",
  release = "cuGraphicsUnregisterResource(raw)",
}

factory "deviceptr_create_mapped_graphics" {
  doc = "Adopts the mapping of a graphics resource that the caller has mapped.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr", "GraphicsResourceHandle h_resource", "StreamHandle h_stream" },
  optional = { "h_stream" },
  raw = "ptr",
  release = "cuGraphicsUnmapResources(1, &h_resource, stream)",
  release_context = "stream",
  keeps = { "h_resource", stream = "h_stream" },
  tests = { also_with = { h_stream = "get_legacy_stream" } },
}
