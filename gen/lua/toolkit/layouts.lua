-- Measures some of a toolkit's types and constants, and the types that are nested in those.
local compiler = require("toolkit.compiler")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local members = require("toolkit.members")

---@class Field
---@field path string
---@field type string In one spelling, whatever typedefs the header uses.
---@field offset integer A bit-field has its position among the fields instead.
---@field size integer
---@field in_union boolean
---@field line integer? Where a scan found it.

---@class Layout
---@field name string
---@field type string "struct" or "union", or else as a field's.
---@field size integer
---@field alignment integer
---@field is_taken boolean A call takes it, or takes a pointer to it.
---@field fields Field[]
---@field file string? Where a scan found it.
---@field line integer?

---@class Constant
---@field name string
---@field value integer
---@field enum string? The type that it belongs to.
---@field is_named boolean The layer names it. The others are only members of its types.
---@field file string? Where a scan found it.
---@field line integer?

--- Where the header defines each name, and the questions for the compiler so far.
---@class Survey
---@field scan Scan
---@field typedefs table<string, ScannedDeclaration>
---@field tagged table<string, ScannedDeclaration> By tag, such as "struct CUmemLocation_st".
---@field plain_names table<string, string> The shortest typedef of each tag.
---@field constants table<string, Constant> Each one in the header, without its value.
---@field questions { expression: string, take: fun(value: integer) }[]

---@param survey Survey
---@param found ScannedDeclaration
local function note_macro(survey, found)
  local name, value = found.text:match('^#define (CU[%w_]+) ([^"{;]*)$')
  local is_number = name
    and (value:find("%f[%w_]%d") or survey.constants[value:match("CU[%w_]+")])
    and not value:find("__", 1, true)
  if is_number and name ~= "CUDA_VERSION" then
    survey.constants[name] =
      { name = name, value = 0, is_named = false, file = found.file, line = found.line }
  end
end

---@param survey Survey
---@param found ScannedDeclaration
local function note_type(survey, found)
  local name = found.text:find("^typedef ")
    and (found.text:match("%( %* ([%w_]+) %)") or found.text:match("%f[%w_]([%w_]+)$"))
  survey.typedefs[name or ""] = found
  if not found.braces then
    return
  end
  local keyword, tag = found.text:match("%f[%a](%a+) ([%w_]*) ?{}")
  if not keyword then
    return
  end
  tag = keyword .. " " .. (tag ~= "" and tag or name or "")
  survey.tagged[tag] = found
  for _, member in ipairs(keyword == "enum" and members.of_enum(found) or {}) do
    survey.constants[member.path] = {
      name = member.path,
      value = 0,
      enum = survey.plain_names[tag],
      is_named = false,
      file = found.file,
      line = member.line,
    }
  end
end

---@param scan Scan
---@return Survey
local function survey_of(scan)
  ---@type Survey
  local survey =
    { scan = scan, typedefs = {}, tagged = {}, plain_names = {}, constants = {}, questions = {} }
  for _, name in ipairs(list.keys(scan.types)) do
    local definition = scan.types[name]
    local shortest = survey.plain_names[definition]
    survey.plain_names[definition] = shortest and #shortest <= #name and shortest or name
  end
  for _, found in ipairs(scan.declarations) do
    (found.text:find("^#") and note_macro or note_type)(survey, found)
  end
  return survey
end

---@param survey Survey
---@param target table
---@param key string
---@param expression string
local function ask(survey, target, key, expression)
  table.insert(survey.questions, {
    expression = expression,
    take = function(value)
      target[key] = value
    end,
  })
end

--- Sets `target.type`. The compiler tells an integer's sign and width, which many typedefs hide.
---@param survey Survey
---@param target Field|Layout
---@param type CType
---@param suffix string
local function spell_type(survey, target, type, suffix)
  local plain = ctype.resolve(type, survey.scan.types)
  local has_tag = plain.base:find(" ") and not ctype.BUILTIN[plain.base]
  if has_tag or plain.pointers > 0 or ctype.BUILTIN[plain.base] == "real" then
    local name = has_tag and survey.plain_names[plain.base] or plain.base
    target.type = ctype.make(name:gsub("_v%d+$", ""), false, plain.pointers).text .. suffix
    return
  end
  table.insert(survey.questions, {
    expression = ("(int)sizeof(%s) * ((%s)-1 < 0 ? -8 : 8)"):format(type.base, type.base),
    take = function(bits)
      target.type = ("%sint%d%s"):format(bits < 0 and "" or "u", math.abs(bits), suffix)
    end,
  })
end

---@param survey Survey
---@param layouts table<string, Layout>
---@param written string
---@param is_taken boolean
local function reach(survey, layouts, written, is_taken)
  local types = survey.scan.types
  local definition = types[written] or written
  local defined, plain = survey.tagged[definition], written:gsub("_v%d+$", "")
  local name = defined and survey.plain_names[definition]
    or types[plain] == definition and plain
    or written
  local found = defined or survey.typedefs[name]
  local is_incomplete = not defined and definition:find("^struct [%w_]+$")
  if layouts[name] then
    layouts[name].is_taken = layouts[name].is_taken or is_taken
  end
  if layouts[name] or not (found and types[name]) or is_incomplete then
    return
  end
  local keyword = definition:match("^%a+")
  local layout = {
    name = name,
    type = keyword,
    is_taken = is_taken,
    fields = {},
    file = found.file,
    line = found.line,
  }
  layouts[name] = layout
  ask(survey, layout, "size", ("sizeof(%s)"):format(name))
  ask(survey, layout, "alignment", ("_Alignof(%s)"):format(name))
  if not defined then
    spell_type(survey, layout, ctype.make(name, false, 0), "")
  end
  for position, member in ipairs(defined and keyword ~= "enum" and members.of_record(defined) or {}) do
    local type = member.type --[[@as CType]]
    local field = { path = member.path, in_union = member.in_union, line = member.line }
    layout.fields[position] = field
    spell_type(
      survey,
      field,
      type,
      member.is_array and "[]" or member.bits and ":" .. member.bits or ""
    )
    if member.bits then
      field.offset, field.size = position, 0
    else
      ask(survey, field, "offset", ("offsetof(%s, %s)"):format(name, member.path))
      ask(survey, field, "size", ("sizeof(((%s *)0)->%s)"):format(name, member.path))
    end
    reach(survey, layouts, type.base, type.pointers > 0)
  end
end

--- Gives `scan` its layouts and constants. A name that the toolkit lacks is left out.
---@param scan Scan
---@param names table<string, any> Of the types and constants that the layer uses.
return function(scan, names)
  local survey, layouts, constants = survey_of(scan), {}, {}
  for _, name in ipairs(list.keys(names)) do
    reach(survey, layouts, name, true)
  end
  for name, constant in pairs(survey.constants) do
    constant.is_named = names[name] ~= nil
    -- The error codes have a table of their own.
    if (constant.is_named or layouts[constant.enum]) and constant.enum ~= "CUresult" then
      constants[name] = constant
      ask(survey, constant, "value", name)
    end
  end
  local values =
    compiler.evaluate(scan.include, list.pluck(survey.questions, "expression"), "cuda.h")
  for index, question in ipairs(survey.questions) do
    question.take(values[index])
  end
  scan.layouts, scan.constants = layouts, constants
end
