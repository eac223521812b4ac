-- Runs the templates that the C side compiles.
local Problems = require("util.problems")
local host = require("host")
local text = require("util.text")

---@class Template
---@field path string Its name in messages.
---@field text string
---@field is_override boolean?
---@field differs boolean? It is an override, and no copy of ours.
---@field revision string? The release in which it last changed, where it says so.

---@class Engine
---@field private templates table<string, Template>
---@field private compiled table<string, fun(output: userdata, scope: table)>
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
---@return fun(output: userdata, scope: table)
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
    assert(load(source, "=" .. name, "t", {}))(host.template_steps(FILTERS, include))
  return self.compiled[name]
end

---@private
---@param failure any
function Engine:blame(failure)
  local culprit, line, why = tostring(failure):match("^([^:]+):(%d+): (.*)")
  if not self.templates[culprit] then
    error(failure, 0)
  end
  why = why:gsub("^attempt to index a %a+ value %(%a+ ('.*')%)", "%1 is missing")
  Problems.exit_now(self.templates[culprit].path, math.tointeger(tonumber(line)), why)
end

---@param name string
---@param scope table
---@return string
function Engine:render(name, scope)
  local output = host.new_text()
  local passed, failure = pcall(self.compiled[name] or self:compile(name), output, scope)
  if not passed then
    self:blame(failure)
  end
  return tostring(output)
end

return Engine
