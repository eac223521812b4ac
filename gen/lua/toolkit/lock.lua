-- The lock: facts about a toolkit, read from declarations and written back as text.
local Problems = require("util.problems")
local Shipped = require("spec.shipped")
local api_entries = require("toolkit.api_entries")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local layout_rows = require("toolkit.layout_rows")
local load = require("spec.load")
local validate = require("spec.validate")
local vocabulary = require("spec.vocabulary")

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

---@class Toolkit
---@field version integer
---@field driver_codes Code[]
---@field runtime_codes Code[]
---@field types table<string, string>
---@field functions table<string, LockedFunction>
---@field layouts table<string, Layout>? A lock of format 1 has neither these nor constants.
---@field constants table<string, Constant>?
---@field apis table<string, ApiEntries>

local lock = {}

---@param locked LockedFunction
---@param version integer?
---@return Variant?
function lock.variant(locked, version)
  return list.find(locked.variants, function(variant)
    return variant.version == version
  end)
end

local DAMAGED = "this row is damaged: delete the lock and run 'handlegen update'"

--- Passes the captures of each row to `take`, which gives false for a row that it cannot use.
---@param spec Spec
---@param word string
---@param pattern string
---@param problems Problems
---@param take fun(...: string): any
local function read_rows(spec, word, pattern, problems, take)
  local declaration = spec.by_word[word][1]
  if not declaration then
    problems:at(spec.by_word.lock[1], nil, "the lock has no '%s'", word)
    return
  end
  for index, row in ipairs(declaration.settings) do
    local a, b, c, d, e = tostring(row):match(pattern)
    if not (a and take(a, b, c, d, e)) then
      problems:add(declaration.source.path, declaration.line + index, DAMAGED)
    end
  end
end

local NUMBER = "(%d%d?%d?%d?%d?%d?%d?%d?%d?)"
local CLASSES = { [""] = "ordinary", sticky = "sticky", context_fatal = "context_fatal" }

---@param spec Spec
---@param word string
---@param problems Problems
---@return Code[]
local function read_codes(spec, word, problems)
  local codes, seen = {}, {}
  read_rows(
    spec,
    word,
    "^" .. NUMBER .. " (%a[%w_]*) ?([%l_]*)$",
    problems,
    function(digits, name, class)
      local number = math.tointeger(digits)
      if seen[number] or not CLASSES[class] then
        return false
      end
      seen[number or 0] = true
      codes[#codes + 1] = { name = name, number = number, class = CLASSES[class] }
      return true
    end
  )
  return codes
end

---@param spec Spec
---@param problems Problems
---@return table<string, LockedFunction>
local function read_functions(spec, problems)
  local functions = {}
  local pattern = "^(cu[%w_]+) " .. NUMBER .. " ([%w_]*)%(([a-zA-Z _*,0-9]*)%)(.*)"
  read_rows(
    spec,
    "driver_functions",
    pattern,
    problems,
    function(name, digits, symbol, params, marks)
      local locked = functions[name] or { name = name, variants = {} }
      local version = math.tointeger(digits)
      functions[name] = locked
      table.insert(
        locked.variants,
        { version = version, symbol = symbol ~= "" and symbol, params = params }
      )
      if marks ~= "" then
        locked.selected, locked.deprecated = version, marks == " selected deprecated" or nil
      end
      return marks == "" or marks == " selected" or locked.deprecated
    end
  )
  return functions
end

---@param declarations Declaration[] Of the word `api_entries`.
---@param problems Problems
---@return table<string, ApiEntries>
function lock.read_apis(declarations, problems)
  local by_api = {}
  for _, declaration in ipairs(declarations) do
    by_api[declaration.name] = {}
    for index, row in ipairs(declaration.settings) do
      local entry = api_entries.read_row(tostring(row))
      if entry then
        by_api[declaration.name][entry.name] = entry
      else
        problems:add(declaration.source.path, declaration.line + index, DAMAGED)
      end
    end
  end
  return by_api
end

--- What handlegen's own locks have of the APIs that it ships.
---@return table<string, ApiEntries>
function lock.shipped_apis()
  local problems, declarations = Problems.new(), {}
  for _, folder in ipairs(Shipped.FOLDERS) do
    local source = {
      name = load.LOCK,
      path = folder .. load.LOCK,
      text = api_entries.sections_of(host.embedded(folder)[load.LOCK]),
    }
    list.extend(
      declarations,
      (load.declarations({ source }, { api_entries = vocabulary.api_entries }, problems))
    )
  end
  return lock.read_apis(declarations, problems)
end

--- A family that the spec only uses can name more after an upgrade, and brings those entries along.
---@param spec Spec
---@param problems Problems
---@return table<string, ApiEntries>
local function apis_of(spec, problems)
  local by_api, shipped = lock.read_apis(spec.by_word.api_entries, problems), nil
  for _, declaration in ipairs(spec.by_word.api) do
    if declaration.source.is_shipped then
      shipped = shipped or lock.shipped_apis()
      by_api[declaration.name] =
        list.merge(shipped[declaration.name] or {}, by_api[declaration.name] or {})
    end
  end
  return by_api
end

--- Nil where the spec has no lock.
---@param spec Spec
---@param problems Problems
---@return Toolkit?
function lock.read(spec, problems)
  local header = spec.by_word.lock[1]
  if not header then
    return nil
  end
  local before, types = problems:count(), {}
  read_rows(
    spec,
    "driver_types",
    "^(%a[%w_]*) = (%a[%w_ ]*%**)$",
    problems,
    function(name, definition)
      types[name] = definition
      return true
    end
  )
  ---@type Toolkit
  local toolkit = {
    version = header.settings.toolkit,
    driver_codes = read_codes(spec, "driver_codes", problems),
    runtime_codes = read_codes(spec, "runtime_codes", problems),
    types = types,
    functions = read_functions(spec, problems),
    apis = apis_of(spec, problems),
  }
  if header.settings.format > 1 then
    toolkit.layouts, toolkit.constants = {}, {}
    read_rows(spec, "layouts", ".*", problems, function(row)
      return layout_rows.read_layout(toolkit.layouts, row)
    end)
    read_rows(spec, "constants", ".*", problems, function(row)
      return layout_rows.read_constant(toolkit.constants, row)
    end)
  end
  if problems:count() > before then
    problems:exit_if_any()
  end
  return toolkit
end

---@param spec Spec
---@param problems Problems
---@return Toolkit
function lock.require(spec, problems)
  local toolkit = lock.read(spec, problems)
  if not toolkit then
    problems:exit_if_any()
    local path = files.join(spec.folder, load.LOCK)
    Problems.exit_now(path, 1, "the spec has no lock; 'handlegen update' writes it from a toolkit")
  end
  return toolkit --[[@as Toolkit]]
end

---@param word string
---@param legend string
---@param rows string[]
---@return string
local function section(word, legend, rows)
  return ('\n-- %s\n%s {\n  "%s",\n}\n'):format(legend, word, table.concat(rows, '",\n  "'))
end

---@param code Code
---@return string
local function code_row(code)
  return code.number .. " " .. code.name .. (code.class ~= "ordinary" and " " .. code.class or "")
end

---@param toolkit Toolkit
---@return string[]
local function function_rows(toolkit)
  local rows = {}
  for _, locked in ipairs(list.values(toolkit.functions)) do
    for _, variant in ipairs(locked.variants) do
      local marks = variant.version ~= locked.selected and ""
        or locked.deprecated and " selected deprecated"
        or " selected"
      rows[#rows + 1] = ("%s %d %s(%s)%s"):format(
        locked.name,
        variant.version,
        variant.symbol or "",
        variant.params,
        marks
      )
    end
  end
  return rows
end

--- One fact to a line, so that an update's diff is small.
---@param toolkit Toolkit
---@return string
function lock.format(toolkit)
  local type_rows = list.map(list.keys(toolkit.types), function(name)
    return name .. " = " .. toolkit.types[name]
  end)
  local code_legend = "The number, the name, and any class that its comment implies."
  return table.concat({
    "-- Facts read from a CUDA Toolkit. Do not edit: run 'handlegen update'.\n\n",
    ("lock { format = %d, toolkit = %d }\n"):format(validate.FORMATS.lock, toolkit.version),
    section("driver_codes", code_legend, list.map(toolkit.driver_codes, code_row)),
    section("runtime_codes", code_legend, list.map(toolkit.runtime_codes, code_row)),
    section("driver_types", "What each typedef stands for.", type_rows),
    section(
      "driver_functions",
      "The name, the version, the symbol if cuda.h declares one, and the parameter types.",
      function_rows(toolkit)
    ),
    section(
      "layouts",
      "The types that the layer reaches, each with its fields. Sizes and offsets are in bytes.",
      layout_rows.of_layouts(assert(toolkit.layouts))
    ),
    section(
      "constants",
      "The constants that the layer names, and the other members of the enums that it reaches.",
      layout_rows.of_constants(assert(toolkit.constants))
    ),
  })
end

--- Format 3 has all the rows of format 2, so only the number changes.
---@param lock_text string
---@return string
function lock.from_format_2(lock_text)
  return (lock_text:gsub("%f[%w]lock { format = 2,", "lock { format = 3,", 1))
end

return lock
