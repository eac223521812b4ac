-- The C names that a declaration mentions.

local list = require("util.list")

--- The keys whose values are sentences, in which a name means nothing.
local PROSE = list.set({ "doc", "no_release", "reason", "origin", "source", "needs_hardware" })

---@param value any
---@param found table<string, "called"|"named">
local function gather(value, found)
  if type(value) == "string" then
    for word, after in value:gmatch("([%a_][%w_]*)%s*(%(?)") do
      found[word] = after ~= "" and "called" or found[word] or "named"
    end
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      gather(not PROSE[key] and inner, found)
    end
  end
end

---@param values any[] The settings of declarations, or values within those.
---@return table<string, "called"|"named">
return function(values)
  local found = {}
  gather(values, found)
  return found
end
