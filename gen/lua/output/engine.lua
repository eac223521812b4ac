-- Runs the templates that the C side compiles.
local Problems = require("util.problems")
local host = require("host")
local text = require("util.text")

---@class Template
---@field path string Its name in messages.
---@field text string
---@field is_override boolean?

---@class Engine
---@field private templates table<string, Template>
---@field private compiled table<string, fun(output: string[], scope: table)>
---@field private rename fun(name: string, text: string): string
---@field private depth integer
local Engine = {}
Engine.__index = Engine

local INCLUDE_LIMIT = 20

---@type table<string, fun(value: string): string>
local FILTERS = {
  comment = text.c_comment,
  python_comment = text.python_comment,
  string = text.c_string,
  markdown = text.markdown,
}

--- Each `error` below blames the template's line, at `level` of the stack.
---@param given any
---@param path string
---@param filter string?
---@param indent string
---@param level integer?
---@return string
local function value(given, path, filter, indent, level)
  if type(given) ~= "string" then
    if math.type(given) ~= "integer" then
      error(("'%s' is %s"):format(path, given == nil and "missing" or "not text"), level or 2)
    end
    given = tostring(given)
  end
  if filter then
    given = (FILTERS[filter] or error(("unknown filter '%s'"):format(filter), level or 2))(given)
  end
  return (given:gsub("\n", "\n" .. indent))
end

--- A placeholder on a line of its own takes a list too, and leaves no blank for an empty one.
---@param given any
---@param path string
---@param filter string?
---@param indent string
---@return string
local function lines(given, path, filter, indent)
  local result = {}
  for index, line in ipairs(type(given) == "table" and given or { given or false }) do
    result[index] = indent .. value(line or given, path, filter, indent, 3) .. "\n"
  end
  return table.concat(result)
end

---@param given any
---@param path string
---@return boolean
local function holds(given, path)
  if given == nil then
    error(("'%s' is missing"):format(path), 2)
  end
  return given and given ~= "" and (type(given) ~= "table" or next(given) ~= nil)
end

---@param given any
---@param path string
---@return function, table, integer
local function each(given, path)
  if type(given) ~= "table" then
    error(("'%s' is %s"):format(path, given == nil and "missing" or "not a list"), 2)
  end
  return ipairs(given)
end

--- Moves all that was written since piece `first` four columns to the right.
---@param output string[]
---@param first integer
local function indent(output, first)
  local written = table.concat(output, "", first)
  for index = #output, first, -1 do
    output[index] = nil
  end
  output[first] = written:gsub("[^\n]+", "    %0")
end

---@param template Template
---@param contents string
---@return string lua
local function translate(template, contents)
  local source, line, why = host.compile_template(contents)
  if not source then
    Problems.exit_now(template.path, line, why)
  end
  return source --[[@as string]]
end

---@param templates table<string, Template>
---@param rename fun(name: string, text: string): string Gives a template's text the spec's names.
---@return Engine
function Engine.new(templates, rename)
  return setmetatable({ templates = templates, rename = rename, compiled = {}, depth = 0 }, Engine)
end

---@private
---@param name string
---@return fun(output: string[], scope: table)
function Engine:compile(name)
  local template = self.templates[name]
  local source = translate(template, self.rename(name, template.text))
  local function include(output, included, scope, path)
    if not self.templates[included] then
      error(("no template '%s'"):format(included), 2)
    elseif type(scope) ~= "table" then
      error(("'%s' is missing"):format(path), 2)
    elseif self.depth == INCLUDE_LIMIT then
      error(("includes exceed the nesting limit of %d"):format(INCLUDE_LIMIT), 2)
    end
    self.depth = self.depth + 1
    local render = self.compiled[included] or self:compile(included)
    render(output, scope)
    self.depth = self.depth - 1
  end
  self.compiled[name] =
    assert(load(source, "=" .. name, "t", {}))(value, lines, holds, each, indent, include)
  return self.compiled[name]
end

---@param name string
---@param scope table
---@return string
function Engine:render(name, scope)
  local output = {}
  local passed, failure = pcall(self.compiled[name] or self:compile(name), output, scope)
  if passed then
    return table.concat(output)
  end
  local culprit, line, why = tostring(failure):match("^([^:]+):(%d+): (.*)")
  if not self.templates[culprit] then
    error(failure, 0)
  end
  why = why:gsub("^attempt to index a %a+ value %(%a+ ('.*')%)", "%1 is missing")
  Problems.exit_now(self.templates[culprit].path, math.tointeger(tonumber(line)), why)
  error("unreachable")
end

return Engine
