-- What `init` and `add` write to bring families in.
local Problems = require("util.problems")
local Shipped = require("spec.shipped")
local api_entries = require("toolkit.api_entries")
local list = require("util.list")
local lock = require("toolkit.lock")

local families = {}

--- The declarations of a family or of a function. An unknown name ends the command.
---@param shipped Shipped
---@param name string
---@return Declaration[]
function families.find(shipped, name)
  local found, why = shipped:find(name)
  if not found then
    Problems.exit_now("handlegen", nil, assert(why))
  end
  return assert(found)
end

--- The files that hold these declarations.
---@param declarations Declaration[]
---@return table<string, string> contents By name.
function families.files_of(declarations)
  local contents = {}
  for _, declaration in ipairs(declarations) do
    contents[Shipped.family_of(declaration) .. ".lua"] = declaration.source.text
  end
  return contents
end

--- A lock that has entries for the APIs among these declarations, beside its own.
---@param lock_text string
---@param own table<string, ApiEntries>
---@param declarations Declaration[]
---@return string
function families.lock_for(lock_text, own, declarations)
  local shipped, by_api = lock.shipped_apis(), list.merge(own)
  for _, declaration in ipairs(declarations) do
    if declaration.word == "api" then
      by_api[declaration.name] =
        list.merge(shipped[declaration.name] or {}, own[declaration.name] or {})
    end
  end
  return api_entries.put(lock_text, by_api)
end

return families
