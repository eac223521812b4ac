-- Functions whose names suggest that they make or end a resource, and why they are not listed.

---@type { reason: string, functions: string[] }[]
return {
  {
    reason = "It only asks or sets something.",
    functions = {
      "cuCtxResetPersistingL2Cache",
      "cuFuncIsLoaded",
      "cuGetExportTable",
      "cuGraphMemAllocNodeGetParams",
      "cuGraphMemFreeNodeGetParams",
      "cuGraphNodeGetEnabled",
      "cuGraphNodeSetEnabled",
      "cuGraphicsResourceSetMapFlags",
      "cuMemGetAllocationGranularity",
      "cuMemGetAllocationPropertiesFromHandle",
      "cuModuleGetLoadingMode",
      "cuStreamAttachMemAsync",
    },
  },
  {
    reason = "It fills in a struct that the caller owns.",
    functions = {
      "cuMemPoolExportPointer",
      "cuTensorMapEncodeIm2col",
      "cuTensorMapEncodeIm2colWide",
      "cuTensorMapEncodeTiled",
      "cuTensorMapReplaceAddress",
    },
  },
  {
    reason = "It changes a resource that exists already, and no call takes the change back.",
    functions = { "cuFuncLoad", "cuMulticastAddDevice", "cuMemMapArrayAsync" },
  },
  {
    reason = "It is deprecated, and only counts the uses of a context.",
    functions = { "cuCtxAttach", "cuCtxDetach" },
  },
  {
    reason = "It ends a primary context under all of its owners, so no handle may call it.",
    functions = { "cuDevicePrimaryCtxReset" },
  },
  {
    reason = "It edits a graph, which owns its nodes.",
    functions = { "cuGraphDestroyNode" },
  },
  {
    reason = "It moves references between a graph and a user object, as the runtime part graph does.",
    functions = { "cuGraphReleaseUserObject", "cuGraphRetainUserObject", "cuUserObjectRetain" },
  },
  {
    reason = "It is the form of cuGraphInstantiateWithFlags from before CUDA 12.",
    functions = { "cuGraphInstantiate" },
  },
}
