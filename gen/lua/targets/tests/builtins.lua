-- The driver functions that the fake does by hand, and those that it only checks the handles of.
local host = require("host")
local list = require("util.list")

local OLDEST_TOOLKIT = 12000

---@class Builtin
---@field name string Of its C function.
---@field since integer The toolkit that its definition needs, or zero.

local builtins = {}

--- These have no effect that the fake could show, and give 1 for any number.
---@type table<string, boolean>
builtins.CHECKING = list.set({
  "cuCtxResetPersistingL2Cache",
  "cuFuncIsLoaded",
  "cuFuncLoad",
  "cuFuncSetCacheConfig",
  "cuGraphKernelNodeCopyAttributes",
  "cuGraphKernelNodeSetAttribute",
  "cuKernelSetCacheConfig",
  "cuMemAdvise",
  "cuMemPrefetchAsync",
  "cuMulticastAddDevice",
  "cuPointerSetAttribute",
  "cuStreamAttachMemAsync",
  "cuStreamCopyAttributes",
  "cuStreamSetAttribute",
})

--- loading.c exports these under their own names, since a driver is loaded through them.
---@type table<string, table<integer, string>>
builtins.LOADER = {
  cuDriverGetVersion = {},
  cuGetExportTable = { [3000] = "fake_get_export_table" },
  cuGetProcAddress = { [11030] = "fake_get_address_v1", [12000] = "fake_get_address" },
}

--- The runtime calls these variants whichever toolkit built it, so their parameters name no new type.
---@type table<string, table<integer, string>>
builtins.FOR_ANY_TOOLKIT = {
  cuStreamGetCtx = { [12050] = "CUstream, CUcontext *, struct CUgreenCtx_st **" },
}

---@type table<string, integer>?
local defined

--- The toolkit that each `builtin_` function of templates/tests/fake/ needs.
---@return table<string, integer>
local function read_definitions()
  local found = {}
  for _, source in pairs(host.embedded("templates/tests/fake/")) do
    local since = 0
    for line in source:gmatch("\n([#C][^\n]*)") do
      since = line == "#endif" and 0
        or math.tointeger(tonumber(line:match("^#if CUDA_VERSION >= (%d+)")))
        or since
      found[line:match("^CUresult (builtin_[%w_]+)%(") or ""] = since
    end
  end
  return found
end

---@param name string
---@return boolean
function builtins.is_by_hand(name)
  defined = defined or read_definitions()
  return defined["builtin_" .. name] ~= nil
end

--- `builtin_NAME_vVERSION` is for that variant. `builtin_NAME` is for the one that CUDA 12.0 has,
--- or else the first. Either also serves any variant with the same parameters.
---@param name string
---@param variants Variant[] Oldest first.
---@param wanted Variant
---@return Builtin?
function builtins.find(name, variants, wanted)
  defined = defined or read_definitions()
  local plain = variants[1]
  for _, variant in ipairs(variants) do
    plain = variant.version <= OLDEST_TOOLKIT and variant or plain
  end
  for _, variant in ipairs(variants) do
    local own = ("builtin_%s_v%d"):format(name, variant.version)
    own = not defined[own] and variant == plain and "builtin_" .. name or own
    if defined[own] and variant.params == wanted.params then
      return { name = own, since = defined[own] }
    end
  end
  return nil
end

return builtins
