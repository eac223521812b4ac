part {
  doc = "Events that tell when the work that was on a stream at some moment has finished.",
  calls = {
    "cuCtxGetId",
    "cuEventCreate",
    "cuEventDestroy",
    "cuEventQuery",
    "cuEventRecord",
    "cuEventSynchronize",
    "cuStreamGetCtx",
    "cuStreamGetId",
  },
}
