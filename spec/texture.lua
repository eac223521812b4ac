-- A texture or surface is a number that means something only in its context, so it is released
-- there. Its backing is held and never inspected.

handle "TexObjectHandle" {
  doc = "A texture object.",
  raw = "CUtexObject",
}

factory "create_tex_object_handle_array" {
  doc = "Creates a texture over an array.",
  origin = "cuda.core",
  returns = "TexObjectHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_RESOURCE_DESC *res",
    "const CUDA_TEXTURE_DESC *tex",
    "OpaqueArrayHandle h_backing",
  },
  optional = { "h_backing" },
  context = "h_context",
  create = "cuTexObjectCreate(out, res, tex, NULL)",
  release = "cuTexObjectDestroy(raw)",
  release_context = "h_context",
  keeps = { "h_context", "h_backing" },
}

factory "create_tex_object_handle_mipmap" {
  doc = "Creates a texture over a mipmapped array.",
  origin = "cuda.core",
  returns = "TexObjectHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_RESOURCE_DESC *res",
    "const CUDA_TEXTURE_DESC *tex",
    "MipmappedArrayHandle h_backing",
  },
  optional = { "h_backing" },
  context = "h_context",
  create = "cuTexObjectCreate(out, res, tex, NULL)",
  release = "cuTexObjectDestroy(raw)",
  release_context = "h_context",
  keeps = { "h_context", "h_backing" },
}

factory "create_tex_object_handle_linear" {
  doc = "Creates a texture over linear memory.",
  origin = "cuda.core",
  returns = "TexObjectHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_RESOURCE_DESC *res",
    "const CUDA_TEXTURE_DESC *tex",
    "DevicePtrHandle h_backing",
  },
  optional = { "h_backing" },
  context = "h_context",
  create = "cuTexObjectCreate(out, res, tex, NULL)",
  release = "cuTexObjectDestroy(raw)",
  release_context = "h_context",
  keeps = { "h_context", "h_backing" },
}

handle "SurfObjectHandle" {
  doc = "A surface object.",
  raw = "CUsurfObject",
}

factory "create_surf_object_handle" {
  doc = "Creates a surface over an array.",
  origin = "cuda.core",
  returns = "SurfObjectHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_RESOURCE_DESC *res",
    "OpaqueArrayHandle h_backing",
  },
  optional = { "h_backing" },
  context = "h_context",
  create = "cuSurfObjectCreate(out, res)",
  release = "cuSurfObjectDestroy(raw)",
  release_context = "h_context",
  keeps = { "h_context", "h_backing" },
}
