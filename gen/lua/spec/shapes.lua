-- What the value of a key may look like.
local text = require("util.text")

---@class ShapeRule
---@field fits fun(value: any): any
---@field wanted string For messages and the reference.
---@field annotation string For editors.

---@param value any
---@return boolean
local function is_name(value)
  return type(value) == "string" and #value <= 100 and value:find("^[a-zA-Z_][a-zA-Z_0-9]*$") ~= nil
end

---@param value any
---@return boolean
local function is_code(value)
  return type(value) == "string" and #value <= 400 and value:find("^[%w_ \t*&.,()=-]+$") ~= nil
end

---@param value any
---@return boolean
local function is_integer(value)
  return math.type(value) == "integer" and value >= 0 and value <= 0x7fffffff
end

--- A table whose list part fits `item`, and whose named part fits `named`.
---@param item (fun(value: any): any)?
---@param named (fun(value: any): any)?
---@return fun(value: any): boolean
local function table_of(item, named)
  return function(value)
    if type(value) ~= "table" then
      return false
    end
    local items, last = 0, 0
    for key, entry in pairs(value) do
      if math.type(key) == "integer" and key > 0 and item and item(entry) then
        items, last = items + 1, math.max(last, key)
      elseif not (named and is_name(key) and named(entry)) then
        return false
      end
    end
    return items == last
  end
end

---@type table<Shape, ShapeRule>
return {
  text = {
    fits = function(value)
      return type(value) == "string" and value:find("%S") and text.is_plain(value)
    end,
    wanted = "one line of UTF-8 text",
    annotation = "string",
  },
  name = { fits = is_name, wanted = "a C name", annotation = "string" },
  code = { fits = is_code, wanted = "a C-like string", annotation = "string" },
  names = { fits = table_of(is_name), wanted = "a list of C names", annotation = "string[]" },
  codes = { fits = table_of(is_code), wanted = "a list of C-like strings", annotation = "string[]" },
  flag = {
    fits = function(value)
      return type(value) == "boolean"
    end,
    wanted = "true or false",
    annotation = "boolean",
  },
  integer = { fits = is_integer, wanted = "a whole number", annotation = "integer" },
  class = {
    fits = function(value)
      return value == "sticky" or value == "context_fatal" or value == "ordinary"
    end,
    wanted = '"sticky", "context_fatal" or "ordinary"',
    annotation = '"sticky"|"context_fatal"|"ordinary"',
  },
  keeps = {
    fits = table_of(is_name, is_code),
    wanted = "a table of parameter names and of field = source",
    annotation = "table<string|integer, string>",
  },
  values = {
    fits = table_of(nil, function(value)
      return is_code(value) or type(value) == "boolean" or math.type(value) == "integer"
    end),
    wanted = "a table of name = value",
    annotation = "table<string, string|integer|boolean>",
  },
}
