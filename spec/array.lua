handle "OpaqueArrayHandle" {
  doc = "An array in the device's own layout, or one level of a mipmapped array.",
  raw = "CUarray",
  fields = { "ContextHandle context" },
}

handle "MipmappedArrayHandle" {
  doc = "An array with levels of detail.",
  raw = "CUmipmappedArray",
  fields = { "ContextHandle context" },
}

factory "create_array_handle" {
  doc = "Creates an array in a context.",
  origin = "cuda.core",
  returns = "OpaqueArrayHandle",
  params = { "ContextHandle h_context", "const CUDA_ARRAY3D_DESCRIPTOR *desc" },
  context = "h_context",
  create = "cuArray3DCreate(out, desc)",
  release = "cuArrayDestroy(raw)",
  keeps = { context = "h_context" },
}

ref "create_array_handle_ref" {
  doc = "Borrows an array.",
  origin = "cuda.core",
  returns = "OpaqueArrayHandle",
  params = { "CUarray arr" },
  empty_gives_empty = true,
}

wrap "create_array_handle_owning" {
  doc = "Adopts an array, whose context stays unknown.",
  origin = "cuda.core",
  returns = "OpaqueArrayHandle",
  params = { "CUarray arr" },
  empty_gives_empty = true,
  raw = "arr",
  release = "cuArrayDestroy(raw)",
}

accessor "get_array_context" {
  doc = "Gives the context that an array was created in, where that is known.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "OpaqueArrayHandle h" },
  field = "context",
}

factory "create_mipmapped_array_handle" {
  doc = "Creates a mipmapped array in a context.",
  origin = "cuda.core",
  returns = "MipmappedArrayHandle",
  params = {
    "ContextHandle h_context",
    "const CUDA_ARRAY3D_DESCRIPTOR *desc",
    "unsigned int num_levels",
  },
  context = "h_context",
  create = "cuMipmappedArrayCreate(out, desc, num_levels)",
  release = "cuMipmappedArrayDestroy(raw)",
  keeps = { context = "h_context" },
}

factory "create_array_level_handle" {
  doc = "Gives one level of a mipmapped array.",
  origin = "cuda.core",
  returns = "OpaqueArrayHandle",
  params = { "MipmappedArrayHandle h_mip", "unsigned int level" },
  create = "cuMipmappedArrayGetLevel(out, h_mip, level)",
  no_release = "It is part of its mipmapped array.",
  keeps = { "h_mip", context = "h_mip.context" },
}

accessor "get_mipmapped_array_context" {
  doc = "Gives the context that a mipmapped array was created in.",
  origin = "cuda.core",
  returns = "ContextHandle",
  params = { "MipmappedArrayHandle h" },
  field = "context",
}
