-- The functions that every layer has, since any release may become pending.
local host = require("host")
local list = require("util.list")
local load = require("spec.load")

local BODIES = list.set({ "cuh_deferred_retry", "cuh_deferred_drain", "cuh_deferred_before_reset" })

--- The declarations of those that the spec has neither under this name nor with this body.
---@param declarations Declaration[]
---@param vocabulary Vocabulary
---@param problems Problems
---@return Declaration[]
return function(declarations, vocabulary, problems)
  local taken = {}
  for _, declaration in ipairs(declarations) do
    local body = type(declaration.settings) == "table" and declaration.settings.body
    taken[tostring(declaration.name)] = true
    taken[type(body) == "table" and body.name or body or ""] = true
  end
  local source = {
    name = "every_layer.lua",
    path = "handlegen's own spec/deferred_cleanup.lua",
    text = host.embedded("spec/")["deferred_cleanup.lua"],
    is_shipped = true,
  }
  return list.filter(load.declarations({ source }, vocabulary, problems), function(declaration)
    local body = declaration.settings.body
    return BODIES[body] and not (taken[body] or taken[declaration.name])
  end)
end
