part {
  doc = "Handing owners to a graph.",
  calls = {
    "cuEventCreate",
    "cuEventDestroy",
    "cuEventRecord",
    "cuGraphRetainUserObject",
    "cuStreamCreate",
    "cuStreamDestroy",
    "cuStreamGetCtx",
    "cuStreamWaitEvent",
    "cuUserObjectCreate",
    "cuUserObjectRelease",
  },
}
