-- Calls that neither make nor end a resource, where something about them matters to a lifetime.
---@param source string
---@return fun(value: any): Fact
local function from(source)
  return function(value)
    return { value = value, source = source }
  end
end

local driver_580, header = from("driver 580"), from("cuda.h")

---@class OtherCall
---@field needs_context Fact? It fails with no context current.
---@field breaks_capture Fact?
---@field waits Fact? It returns once the work that it names is done.
---@field waits_for_context Fact? That is all work in the current context.
---@field changes_context Fact? Another context is current afterwards.
---@field arguments string[]? Their names, for the samples.
---@field samples table<string, string>?
---@field needs_history boolean? It succeeds only after calls that a generated test cannot guess.

local IN_CONTEXT = { needs_context = header(true) }
local SWITCH = { changes_context = header(true), needs_history = true }
local WAIT = { waits = header(true), breaks_capture = driver_580(true) }
local AFTER_OTHERS = { needs_history = true }

---@type table<string, OtherCall>
return {
  cuCtxGetDevice = IN_CONTEXT,
  cuCtxGetFlags = IN_CONTEXT,
  cuCtxGetLimit = IN_CONTEXT,
  cuCtxGetStreamPriorityRange = IN_CONTEXT,
  cuCtxSetLimit = IN_CONTEXT,
  cuMemGetInfo = IN_CONTEXT,

  cuCtxPopCurrent = SWITCH,
  cuCtxPushCurrent = SWITCH,
  cuCtxSetCurrent = SWITCH,

  cuCtxSynchronize = {
    needs_context = header(true),
    waits = header(true),
    waits_for_context = header(true),
    breaks_capture = header(true),
  },
  cuEventSynchronize = WAIT,
  cuStreamSynchronize = WAIT,
  cuMemSetAccess = {
    arguments = { "address", "size", "access", "count" },
    samples = { access = "sample_access()", count = "1" },
  },
  cuEventQuery = { breaks_capture = driver_580(true) },
  cuMemPoolGetAccess = { breaks_capture = driver_580(true) },
  cuMemPoolSetAccess = { breaks_capture = driver_580(true) },

  cuDevicePrimaryCtxRelease = AFTER_OTHERS,
  cuDevicePrimaryCtxReset = AFTER_OTHERS,
  cuGraphChildGraphNodeGetGraph = AFTER_OTHERS,
  cuGraphNodeFindInClone = AFTER_OTHERS,
  cuGraphReleaseUserObject = AFTER_OTHERS,
  cuGraphRetainUserObject = AFTER_OTHERS,
  cuStreamBeginCapture = AFTER_OTHERS,
  cuStreamEndCapture = AFTER_OTHERS,
  cuThreadExchangeStreamCaptureMode = AFTER_OTHERS,
  cuUserObjectRetain = AFTER_OTHERS,
}
