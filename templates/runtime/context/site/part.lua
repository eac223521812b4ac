part {
  doc = "The layer's own events, streams and spares in each context.",
  calls = {
    "cuEventCreate",
    "cuEventDestroy",
    "cuEventQuery",
    "cuEventRecord",
    "cuEventSynchronize",
    "cuStreamCreate",
    "cuStreamDestroy",
    "cuStreamIsCapturing",
  },
}
