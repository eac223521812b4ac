handle "PeerAccessHandle" {
  doc = "One context's access to the memory of a context on another device.",
  raw = "CUcontext",
  fields = { "DeallocationStream stream" },
}

factory "enable_peer_access" {
  doc = "Lets `h_context` use the memory of `h_peer`, until the last such handle goes. The release first waits for `h_stream`.",
  returns = "PeerAccessHandle",
  params = { "ContextHandle h_context", "ContextHandle h_peer", "StreamHandle h_stream" },
  context = "h_context",
  create = "cuCtxEnablePeerAccess(h_peer, 0)",
  raw = "h_peer",
}
