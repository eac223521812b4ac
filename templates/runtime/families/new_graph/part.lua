part { doc = "Creating an empty graph.", parts = { "graph" } }

body "cuh_graph_create" {
  returns = "CUresult",
  params = { "out GraphHandle *out", "unsigned int flags" },
  calls = { "cuGraphCreate", "cuCtxGetCurrent" },
  keeps_context = true,
  release_calls = { "cuGraphDestroy" },
  amounts_to = "cuGraphCreate(out, flags)",
}
