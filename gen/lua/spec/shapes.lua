-- What the value of a key may look like.
local list = require("util.list")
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
  return type(value) == "string" and #value <= 400 and value:find("^[%w_ \t*&.,()=+-]+$") ~= nil
end

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" and value:find("%S") ~= nil and text.is_plain(value)
end

---@param value any
---@return boolean
local function is_integer(value)
  return math.type(value) == "integer" and value >= 0 and value <= 0x7fffffff
end

---@param value any
---@return boolean
local function is_dotted(value)
  return type(value) == "string"
    and #value <= 200
    and (value .. "."):gsub("[%a_][%w_]*%.", "") == ""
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

---@param ... string
---@return ShapeRule
local function one_of(...)
  local choices = list.map({ ... }, function(choice)
    return '"' .. choice .. '"'
  end)
  local allowed = list.set({ ... })
  return {
    fits = function(value)
      return allowed[value]
    end,
    wanted = table.concat(choices, ", ", 1, #choices - 1) .. " or " .. choices[#choices],
    annotation = table.concat(choices, "|"),
  }
end

--- A call alone, or in a table with what else belongs to it.
---@param value any
---@return boolean
local function is_call(value)
  return is_code(value) or table_of(is_code, is_code)(value) and #value == 1
end

--- A value alone, or in a table with its source.
---@param rule ShapeRule
---@return ShapeRule
local function fact(rule)
  return {
    fits = function(value)
      if type(value) ~= "table" then
        return rule.fits(value)
      end
      return rule.fits(value[1]) and is_text(value[2]) and #value == 2 and #list.keys(value) == 0
    end,
    wanted = rule.wanted .. ", alone or as { value, source }",
    annotation = rule.annotation .. "|table",
  }
end

---@param value any
---@return boolean
local function is_path(value)
  return type(value) == "string"
    and value:find("^[%w_][%w_./+-]*$") ~= nil
    and not value:find("..", 1, true)
end

--- A C expression that cannot end its statement or start a comment.
---@param value any
---@return boolean
local function is_expression(value)
  return is_text(value) and not value:find("[;#\\]") and not value:find("/[*/]")
end

---@type table<string, ShapeRule>
local shapes = {
  text = { fits = is_text, wanted = "one line of UTF-8 text", annotation = "string" },
  title = {
    fits = function(value)
      return type(value) == "string" and #value <= 100 and value:find("^%a[%w _-]*$")
    end,
    wanted = "a name of letters, digits, spaces, '_' and '-'",
    annotation = "string",
  },
  path = { fits = is_path, wanted = "a relative path with no '..'", annotation = "string" },
  layout = one_of("full", "lean"),
  name_map = {
    fits = table_of(nil, is_name),
    wanted = "a table of C name = C name",
    annotation = "table<string, string>",
  },
  expressions = {
    fits = table_of(nil, is_expression),
    wanted = "a table of argument = text",
    annotation = "table<string, string>",
  },
  patterns = {
    fits = table_of(function(entry)
      return type(entry) == "table" and is_code(entry[1]) and #entry == 1
    end),
    wanted = "a list of tables, each of which starts with a call",
    annotation = "table[]",
  },
  lines = {
    fits = function(value)
      return type(value) == "string" and value:find("%S") and text.is_plain((value:gsub("\n", " ")))
    end,
    wanted = "lines of UTF-8 text",
    annotation = "string",
  },
  cleanup_thread = one_of("any_thread", "main_thread"),
  name = { fits = is_name, wanted = "a C name", annotation = "string" },
  dotted = {
    fits = is_dotted,
    wanted = "a Python name, which may have dots",
    annotation = "string",
  },
  member = {
    fits = function(value)
      return is_dotted(value) and value:find(".", 1, true)
    end,
    wanted = "a Python module, a dot and a name in it",
    annotation = "string",
  },
  code = {
    fits = is_code,
    wanted = "a short piece of C, with no operator but & and *",
    annotation = "string",
  },
  names = { fits = table_of(is_name), wanted = "a list of C names", annotation = "string[]" },
  codes = {
    fits = table_of(is_code),
    wanted = "a list of short pieces of C",
    annotation = "string[]",
  },
  flag = {
    fits = function(value)
      return type(value) == "boolean"
    end,
    wanted = "true or false",
    annotation = "boolean",
  },
  integer = { fits = is_integer, wanted = "a whole number", annotation = "integer" },
  class = one_of("sticky", "context_fatal", "ordinary"),
  running_work = one_of("waits", "ordered", "spares", "pulls"),
  made_twice = one_of("new", "same", "one_owner"),
  passing = one_of("value", "address"),
  calls = {
    fits = function(value)
      return is_call(value) or table_of(is_call)(value) and #value > 0
    end,
    wanted = "a call, or a list of calls",
    annotation = "string|table",
  },
  code_or_false = {
    fits = function(value)
      return value == false or is_code(value)
    end,
    wanted = "the name of a value, or false",
    annotation = "string|false",
  },
  table = {
    fits = function(value)
      return type(value) == "table"
    end,
    wanted = "a table",
    annotation = "table",
  },
  name_or_table = {
    fits = function(value)
      return is_name(value) or type(value) == "table"
    end,
    wanted = "a C name, or a table",
    annotation = "string|table",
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

shapes.flag_fact = fact(shapes.flag)
shapes.running_work_fact = fact(shapes.running_work)
shapes.made_twice_fact = fact(one_of("new", "same", "one_owner", "refused"))
shapes.capture_fact = fact({
  fits = function(value)
    return type(value) == "boolean" or value == "always"
  end,
  wanted = 'true, false or "always"',
  annotation = 'boolean|"always"',
})

return shapes
