local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "context",
  type = "CUcontext",
  use = "use_context",
  made_by = {
    { "cuCtxCreate(out, parameters, flags, device)", pushes_context = true },
    { "cuCtxCreate(out, flags, device)", pushes_context = true },
    { "cuCtxCreate(out, affinities, count, flags, device)", pushes_context = true },
  },
  lent_by = {
    { "cuCtxGetCurrent(out)" },
    { "cuCtxPopCurrent(out)" },
    { "cuStreamGetCtx(stream, out)" },
    { "cuStreamGetCtx(stream, out, green)" },
    { "cuCtxFromGreenCtx(out, green)", parents = { green = "green context" } },
  },
  ended_by = {
    {
      "cuCtxDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("waits"),
    },
  },
}
