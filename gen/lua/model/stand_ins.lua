-- What the layer defines itself on the toolkits that lack it, so that its interface never varies.
local list = require("util.list")

---@class StandIn
---@field name string
---@field before integer The first toolkit that has it.
---@field value integer? Of a constant.

local stand_ins = {}

local OLDEST_TOOLKIT = 12000

--- The first toolkit with a function that takes the type, which is taken as the type's own.
---@param functions LockedFunction[]
---@param name string
---@return integer?
local function first_version_of(functions, name)
  local first, pattern = nil, "%f[%w_]" .. name .. "%f[^%w_]"
  for _, locked in ipairs(functions) do
    for _, variant in ipairs(locked.variants) do
      if variant.params:find(name, 1, true) and variant.params:find(pattern) then
        first = math.min(first or variant.version, variant.version)
      end
    end
  end
  return first
end

---@param model Model
---@return string[]
local function types_that_may_be_new(model)
  local used = {}
  for _, type in pairs(model.types) do
    used[type.base] = model.toolkit.types[type.base]
  end
  for _, callee in pairs(model.driver) do
    for _, type in ipairs(callee.variant.version <= OLDEST_TOOLKIT and callee.params or {}) do
      used[type.base] = nil
    end
  end
  return list.keys(used)
end

---@param model Model
function stand_ins.check(model)
  for _, declaration in ipairs(model.spec.by_word.stand_in) do
    local name = declaration.name
    if not (model.toolkit.types[name] or (model.toolkit.constants or {})[name]) then
      local message = "the lock has no such type or constant; run update on a toolkit that has it"
      model.problems:at(declaration, nil, message)
    end
  end
end

--- A type gets one unasked, and a constant only where the spec says so.
---@param model Model
---@return table<string, StandIn>
function stand_ins.of(model)
  local found, functions = {}, list.values(model.toolkit.functions)
  for _, name in ipairs(types_that_may_be_new(model)) do
    found[name] = { name = name, before = first_version_of(functions, name) or 0 }
  end
  for _, declaration in ipairs(model.spec.by_word.stand_in) do
    local name = declaration.name
    local constant = (model.toolkit.constants or {})[name]
    found[name] = (constant or model.toolkit.types[name])
      and { name = name, before = declaration.settings.before, value = constant and constant.value }
  end
  for name, stand_in in pairs(found) do
    found[name] = stand_in.before > OLDEST_TOOLKIT and stand_in or nil
  end
  return found
end

return stand_ins
