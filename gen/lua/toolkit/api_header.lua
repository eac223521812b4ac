-- Reads a library's header.

local Problems = require("util.problems")
local compiler = require("toolkit.compiler")
local ctype = require("toolkit.ctype")
local host = require("host")
local list = require("util.list")
local members = require("toolkit.members")

--- All that a header declares, with no value or size yet.
---@class ApiHeader
---@field name string
---@field flags string[] With which the compiler finds it.
---@field entries ApiEntries
---@field definitions table<string, string> Of its typedefs.
---@field bodies table<string, ScannedDeclaration> The structs whose members it shows, by definition.
---@field function_count integer

local api_header = {}

local MISSING = "HANDLEGEN_HEADER_IS_MISSING"

--- What a type stands for. A struct with no tag is a "record", named after its first typedef.
---@param header ApiHeader
---@param type CType
---@return string
local function definition_of(header, type)
  local record, stars = (header.definitions[type.base] or ""):match("^(record [%w_]+) ?(%**)$")
  local resolved = record and ctype.make(record, false, #stars + type.pointers)
    or ctype.resolve(type, header.definitions)
  return (resolved.text:gsub("^const ", ""))
end

---@param header ApiHeader
---@param found ScannedDeclaration
local function read_typedef(header, found)
  local callback = found.text:match("^typedef [^(]*%( %* ([%w_]+) %)")
  local keyword, star, anonymous = found.text:match("^typedef (%a+) {}( ?%*?) ([%w_]+)$")
  local type, name = ctype.parse((found.text:sub(#"typedef " + 1):gsub(" {}", "")))
  local definition = callback and "void *"
    or anonymous and (keyword == "enum" and "enum " or "record ") .. anonymous .. star
    or type and name and definition_of(header, type)
  name = callback or anonymous or name
  if definition and name and not ctype.BUILTIN[name] then
    header.definitions[name] = definition
    if found.braces and not definition:find("^enum ") then
      header.bodies[definition] = found
    end
    header.entries[name] =
      { kind = "type", name = name, text = definition, file = found.file, line = found.line }
  end
end

---@param header ApiHeader
---@param found ScannedDeclaration
local function read_declaration(header, found)
  local function add(kind, name, text, params)
    header.entries[name] = {
      kind = kind,
      name = name,
      text = text,
      params = params,
      file = found.file,
      line = found.line,
    }
  end
  local macro, replacement = found.text:match("^#define ([%a_][%w_]*) ([%w_ ()|&^~<>+-]+)$")
  local head, params =
    found.text:gsub("^static inline ", ""):gsub(" {}$", ""):match("^([%w_ *]+) %((.*)%)$")
  local result, name = ctype.parse(head or "")
  for _, member in
    ipairs(found.braces and found.text:find("enum [%w_]* ?{}") and members.of_enum(found) or {})
  do
    add("constant", member.path, "0")
  end
  local static_type, static = ctype.parse(found.text:match("^static const ([%w_ ]+) =") or "")
  local tag = found.text:match("^(struct [%w_]+) {}$") or found.text:match("^(union [%w_]+) {}$")
  if macro and not header.entries[macro] then
    add("macro", macro, replacement)
  elseif static_type and static then
    if ctype.BUILTIN[definition_of(header, static_type)] == "integer" then
      add("constant", static, "0")
    end
  elseif found.text:find("^typedef ") then
    read_typedef(header, found)
  elseif found.braces and tag then
    header.bodies[tag] = found
  elseif result and name then
    add("function", name, result.text, params)
    header.function_count = header.function_count + 1
  end
end

--- Whether a macro stands for an integer: it is made of numbers, constants and casts to integers.
---@param header ApiHeader
---@param entry ApiEntry
---@return boolean
local function is_constant(header, entry)
  if entry.kind == "macro" then
    entry.kind = "other" -- so that a macro which names itself is none
    local has_value, is_made_of_integers = false, entry.text:gsub("%b()", ""):find("[()]") == nil
    for word in entry.text:gmatch("[%w_]+") do
      local other = header.entries[word]
      local is_value = word:find("^%d") ~= nil or other ~= nil and is_constant(header, other)
      local type = header.definitions[word] or word
      has_value = has_value or is_value
      is_made_of_integers = is_made_of_integers
        and (
          is_value
          or ctype.BUILTIN[type] == "integer"
          or type == "unsigned"
          or type:find("^enum ") ~= nil
        )
    end
    entry.kind = has_value and is_made_of_integers and "constant" or "other"
  end
  return entry.kind == "constant"
end

--- Nil where the header is missing.
---@param include string The toolkit's headers.
---@param name string
---@param folders string[] Where else to look.
---@return ApiHeader?
function api_header.read(include, name, folders)
  local flags = {}
  for _, folder in ipairs(folders) do
    list.extend(flags, { "-I", folder })
  end
  local source = ("#if __has_include(<%s>)\n#include <%s>\n#else\n%s;\n#endif\n"):format(
    name,
    name,
    MISSING
  )
  local output =
    compiler.finish(compiler.start(include, list.concat(flags, { "-E", "-dD", "-" }), source))
  local header = {
    name = name,
    flags = flags,
    entries = {},
    definitions = {},
    bodies = {},
    function_count = 0,
  }
  for _, found in ipairs(host.scan_declarations(output, "")) do
    if found.text == MISSING then
      return nil
    elseif
      not (
        found.file:find("^<") or found.file:find("/cuda%.h$") and not found.text:find("^typedef ")
      )
    then
      read_declaration(header, found)
    end
  end
  for _, entry in ipairs(list.values(header.entries)) do
    is_constant(header, entry)
  end
  for key, entry in pairs(header.entries) do
    header.entries[key] = entry.kind ~= "other" and entry or nil
  end
  return header
end

--- A function's entry with its parameters in one spelling, and the types that it names.
---@param entry ApiEntry
---@return ApiEntry
---@return string[]
local function normalize(entry)
  local callback = "[^,(]*%( %* [%w_]* ?%) %b()"
  local params = ctype.parse_list((entry.params:gsub(callback, " void * ")))
  if not params then
    Problems.exit_now(
      entry.file,
      entry.line,
      ("cannot read this declaration of %s, which the spec needs"):format(entry.name)
    )
  end
  ---@cast params -nil
  local named = list.pluck(list.concat(params, { ctype.parse(entry.text) }), "base")
  return list.merge(entry, { params = table.concat(list.pluck(params, "text"), ", ") }), named
end

--- Arranges for a struct's entry to get its fields. A bit-field has its width in place of an offset.
---@param header ApiHeader
---@param entry ApiEntry
---@param ask fun(expression: string, take: fun(value: integer))
---@return string[] named The types that the fields name.
local function ask_for_fields(header, entry, ask)
  local fields = entry.text:find("%*$") and {} or members.of_record(header.bodies[entry.text])
  for _, field in ipairs(fields) do
    local type = definition_of(header, assert(field.type)):gsub("^enum [%w_]+", "enum")
    ask(field.bits or ("offsetof(%s, %s)"):format(entry.name, field.path), function(value)
      local spelled = ("%s%d %s"):format(
        field.bits and ":" or "",
        value,
        ctype.declare(type, field.path)
      )
      entry.fields = entry.fields and entry.fields .. "; " .. spelled or spelled
    end)
  end
  return list.pluck(list.pluck(fields, "type"), "base")
end

--- The entries of these names and of the types that they reach, with their values and sizes.
---@param header ApiHeader
---@param include string
---@param names string[]
---@return ApiEntries
function api_header.measure(header, include, names)
  local entries, pending, expressions, takers = {}, list.concat(names), {}, {}
  local function ask(expression, take)
    table.insert(expressions, expression)
    table.insert(takers, take)
  end
  for _, name in ipairs(pending) do
    local entry = not entries[name] and header.entries[name] and list.merge(header.entries[name])
    if entry and entry.kind == "function" then
      local named
      entry, named = normalize(entry)
      list.extend(pending, named)
    elseif entry and entry.kind == "constant" then
      ask(name, function(value)
        entry.text = tostring(value)
      end)
    elseif entry and header.bodies[entry.text] then
      list.extend(pending, ask_for_fields(header, entry, ask))
      for key, question in pairs({ size = "sizeof(%s)", alignment = "_Alignof(%s)" }) do
        ask(question:format(name), function(value)
          entry[key] = value
        end)
      end
    end
    entries[name] = entries[name] or entry or nil
  end
  local values = expressions[1]
      and compiler.evaluate(include, expressions, header.name, header.flags)
    or {}
  for index, take in ipairs(takers) do
    take(values[index])
  end
  return entries
end

return api_header
