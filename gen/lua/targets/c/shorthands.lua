-- The macros through which C passes handles of any type as owners.
local list = require("util.list")
local signature = require("model.signature")

local ARRAY_LENGTH = 8

---@param count integer
---@param format string
---@return string[]
local function numbered(count, format)
  local words = {}
  for number = 1, count do
    words[number] = format:gsub("#", tostring(number))
  end
  return words
end

---@param model Model
---@param fn Function
---@return table
local function shorthand_view(model, fn)
  local form = assert(fn.shorthand_form)
  local count = form.is_array and ARRAY_LENGTH or #form.owners
  local others, passed = list.pluck(form.others, "name"), {}
  for position, owner in ipairs(form.owners) do
    passed[owner] = form.is_array and ({ "lent", tostring(count) })[position] or "h" .. position
  end
  local function joined(...)
    return table.concat(list.concat(...), ", ")
  end
  local upper = model.prefix:upper()
  return {
    name = form.name,
    macro = form.name:upper(),
    target = fn.name,
    count = count,
    parameters = joined(
      list.of(others[1] and signature.declare(form.others)),
      numbered(count, model.prefix .. "OpaqueHandle h#")
    ),
    array = form.is_array and joined(numbered(count, "h#")),
    arguments = joined(list.map(fn.parameters, function(parameter)
      return passed[parameter] or parameter.name
    end)),
    leading = others[1] and joined(others) .. ", " or "",
    handles = joined(numbered(count, "h#")),
    lent = numbered(count, upper .. "LEND(h#)"),
  }
end

---@param model Model
---@return table[]
return function(model)
  return list.filter_map(model.functions, function(fn)
    return fn.shorthand_form and shorthand_view(model, fn)
  end)
end
