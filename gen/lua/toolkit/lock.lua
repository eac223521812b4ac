-- The lock: facts about a toolkit, read from declarations and written back as text.
local Problems = require("util.problems")
local ctype = require("toolkit.ctype")
local files = require("util.files")
local list = require("util.list")
local load = require("spec.load")
local validate = require("spec.validate")

---@alias Class "ordinary"|"context_fatal"|"sticky"

---@class Code
---@field name string
---@field number integer
---@field class Class What its comment implies.
---@field file string? Where a scan found it.
---@field line integer?

---@class Variant
---@field version integer
---@field symbol string|false False where cuda.h no longer declares it.
---@field params string Its parameter types.

---@class LockedFunction
---@field name string
---@field variants Variant[] Oldest first.
---@field selected integer?
---@field deprecated boolean?
---@field file string? Where a scan found it.
---@field line integer?
---@field written string? The selected variant's parameters with their names, from a scan.

---@class Facts
---@field version integer
---@field driver_codes Code[]
---@field runtime_codes Code[]
---@field types table<string, string>
---@field functions table<string, LockedFunction>

local lock = {}

---@param locked LockedFunction
---@param version integer?
---@return Variant?
function lock.variant(locked, version)
  return list.find(locked.variants, function(variant)
    return variant.version == version
  end)
end

---@param declarations Declaration[]
---@param problems Problems
---@return Code[]
local function read_codes(declarations, problems)
  local name_of = {}
  return list.map(declarations, function(declaration)
    local number = declaration.body.number
    if name_of[number] then
      problems:at(declaration, nil, "%d is already %s", number, name_of[number])
    end
    name_of[number] = declaration.name
    return { name = declaration.name, number = number, class = declaration.body.class or "ordinary" }
  end)
end

--- Nil where the spec has no lock.
---@param spec Spec
---@param problems Problems
---@return Facts?
function lock.read(spec, problems)
  local header = spec.by_word.lock[1]
  if not header then
    return nil
  end
  ---@type Facts
  local facts = {
    version = header.body.toolkit,
    driver_codes = read_codes(spec.by_word.driver_code, problems),
    runtime_codes = read_codes(spec.by_word.runtime_code, problems),
    types = {},
    functions = {},
  }
  for _, declaration in ipairs(spec.by_word.driver_type) do
    facts.types[declaration.name] = declaration.body.is
    if not ctype.parse(declaration.body.is) then
      problems:at(declaration, nil, "'%s' is not a C type", declaration.body.is)
    end
  end
  for _, declaration in ipairs(spec.by_word.driver_function) do
    local body = declaration.body
    facts.functions[declaration.name] = {
      name = declaration.name,
      selected = body.selected,
      deprecated = body.deprecated,
      variants = list.map(body.variants, function(variant)
        return { version = variant[1], symbol = variant[2], params = variant[3] }
      end),
    }
  end
  return facts
end

---@param spec Spec
---@param problems Problems
---@return Facts
function lock.require(spec, problems)
  local facts = lock.read(spec, problems)
  if not facts then
    problems:settle()
    local path = files.join(spec.folder, load.LOCK)
    Problems.refuse(path, 1, "the spec has no lock; 'handlegen update' writes it from a toolkit")
  end
  return facts --[[@as Facts]]
end

---@param lines string[]
---@param word string
---@param codes Code[]
local function write_codes(lines, word, codes)
  lines[#lines + 1] = ""
  for _, code in ipairs(codes) do
    local class = code.class ~= "ordinary" and (', class = "%s"'):format(code.class) or ""
    lines[#lines + 1] = ('%s "%s" { number = %d%s }'):format(word, code.name, code.number, class)
  end
end

---@param lines string[]
---@param locked LockedFunction
local function write_function(lines, locked)
  lines[#lines + 1] = ('driver_function "%s" { %s%svariants = {'):format(
    locked.name,
    locked.selected and ("selected = %d, "):format(locked.selected) or "",
    locked.deprecated and "deprecated = true, " or ""
  )
  for _, variant in ipairs(locked.variants) do
    local symbol = variant.symbol and '"' .. variant.symbol .. '"' or "false"
    lines[#lines + 1] = ('  { %d, %s, "%s" },'):format(variant.version, symbol, variant.params)
  end
  lines[#lines + 1] = "} }"
end

---@param facts Facts
---@return string
function lock.format(facts)
  local lines = {
    "-- Facts read from a CUDA Toolkit. Do not edit: run 'handlegen update'.",
    "-- A code without a class is ordinary. A variant is { version, symbol, parameter types }.",
    "",
    ("lock { format = %d, toolkit = %d }"):format(validate.FORMAT, facts.version),
  }
  write_codes(lines, "driver_code", facts.driver_codes)
  write_codes(lines, "runtime_code", facts.runtime_codes)
  lines[#lines + 1] = ""
  for _, name in ipairs(list.keys(facts.types)) do
    lines[#lines + 1] = ('driver_type "%s" { is = "%s" }'):format(name, facts.types[name])
  end
  lines[#lines + 1] = ""
  for _, locked in ipairs(list.values(facts.functions)) do
    write_function(lines, locked)
  end
  return table.concat(lines, "\n") .. "\n"
end

return lock
