-- Turns the files of a spec into declarations.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local text = require("util.text")

---@class Source
---@field name string The file's name.
---@field path string Its name in messages.
---@field text string
---@field lines string[]?
---@field is_shipped boolean? It comes with handlegen, and is no file of the user's.

---@class Declaration
---@field word string
---@field name any
---@field settings any The table after its name.
---@field line integer
---@field last_line integer?
---@field source Source

local load = {}

load.LOCK = "toolkit.lock.lua"
local SIZE_LIMIT = 1024 * 1024
local TOTAL_SIZE_LIMIT = 8 * SIZE_LIMIT
local FILE_LIMIT = 500
local DECLARATION_LIMIT = 10000
local TOTAL_INSTRUCTION_LIMIT = 50000000
local TOTAL_VALUE_LIMIT = 1000000

---@param name string
---@return boolean
function load.is_spec_file(name)
  return name:sub(-4) == ".lua" and not files.is_editor_litter(name)
end

--- Refuses a spec of more files than the limit, before any is read.
---@param label string
---@param count integer
function load.check_file_count(label, count)
  if count > FILE_LIMIT then
    Problems.exit_now(label, nil, ("the spec exceeds the limit of %d files"):format(FILE_LIMIT))
  elseif count == 0 then
    Problems.exit_now(label, nil, "the spec folder has no .lua file; 'handlegen init' writes one")
  end
end

--- `total` includes this file.
---@param path string
---@param size integer
---@param total integer
function load.check_size(path, size, total)
  if size > SIZE_LIMIT then
    Problems.exit_now(path, 1, "the file exceeds the size limit of 1 MiB")
  elseif total > TOTAL_SIZE_LIMIT then
    Problems.exit_now(path, 1, "the spec exceeds the size limit of 8 MiB in all")
  end
end

--- Warns of what looks meant for the spec, and is not read.
---@param folder string
---@param problems Problems
function load.warn_of_skipped(folder, problems)
  local entries = files.list(folder)
  for _, name in ipairs(list.keys(entries)) do
    local path = files.join(folder, name)
    local advice = name:lower():find("%.lua%f[^%a]") and "its name must end in '.lua'"
      or entries[name] == "folder"
        and list.find(list.keys(host.list(path) or {}), load.is_spec_file)
        and "move its files up, since subfolders are not read"
    if advice and not (load.is_spec_file(name) or files.is_editor_litter(name)) then
      table.insert(problems.warnings, { file = path, message = "this is skipped: " .. advice })
    end
  end
end

---@param folder string
---@return Source[]
function load.folder(folder)
  files.require_folder(folder, "spec")
  host.charge_to(folder)
  local entries = files.list(folder)
  local names = list.filter(list.keys(entries), load.is_spec_file)
  load.check_file_count(folder, #names)
  local total = 0
  return list.map(names, function(name)
    local path = files.join(folder, name)
    -- A link could put any file of this machine into an error message.
    if entries[name] ~= "file" then
      Problems.exit_now(path, 1, "a spec file must be a regular file, not a link or a folder")
    end
    local contents = files.read(path, SIZE_LIMIT)
    total = total + #contents
    load.check_size(path, #contents, total)
    return { name = name, path = path, text = contents }
  end)
end

--- A spec's sources, with these contents in place of its own or beside them.
---@param spec Spec
---@param contents table<string, string> By name.
---@return Source[]
function load.with_files(spec, contents)
  local sources = list.filter(spec.sources, function(source)
    return not contents[source.name]
  end)
  for _, name in ipairs(list.keys(contents)) do
    table.insert(
      sources,
      { name = name, path = files.join(spec.folder, name), text = contents[name] }
    )
  end
  return sources
end

--- The Lua files that handlegen carries in a folder and below it.
---@param folder string
---@return Source[]
function load.shipped(folder)
  local texts = host.embedded(folder)
  return list.map(list.filter(list.keys(texts), load.is_spec_file), function(path)
    local name = path:match("[^/]*$")
    return {
      name = name,
      path = "handlegen's own " .. folder .. path,
      text = texts[path],
      is_shipped = true,
    }
  end)
end

---@param source Source
---@return string? problem
---@return integer? line
local function check_text(source)
  local start, conflict = source.text:sub(1, 4), ("\n" .. source.text):find("\n<<<<<<< ", 1, true)
  if conflict then
    local fix = source.name == load.LOCK
        and "take either side whole, then run 'handlegen update' on the newer toolkit"
      or "resolve it first"
    local _, lines_before = source.text:sub(1, conflict - 1):gsub("\n", "")
    return "the file has the markers of a merge conflict; " .. fix, lines_before + 1
  elseif start:find("^\27Lua") then
    return "the file is Lua bytecode, and a spec must be text"
  elseif start:find("^\xff\xfe") or start:find("^\xfe\xff") or start:find("\0", 1, true) then
    local wide = start:find("\0\0", 1, true) and "UTF-32" or "UTF-16"
    return ("the file is in %s; save it as UTF-8"):format(wide)
  elseif source.name ~= load.LOCK and not source.name:find("^[%a_][%w_-]*%.lua$") then
    return "a spec file's name is letters, digits, '_' and '-', and starts with a letter"
  end
end

---@param message string
---@return string
local function name_limit(message)
  if message:find("stack overflow") then
    return "the file exceeds the nesting limit of 200 levels, or recurses without end"
  end
  return message:sub(1, 300)
end

---@param source Source
---@param vocabulary Vocabulary
---@param problems Problems
---@param used { instructions: integer, values: integer } By all files so far.
---@return Declaration[] declarations
---@return boolean complete
local function evaluate(source, vocabulary, problems, used)
  host.charge_to(source.path)
  local declarations, line, failure, instructions, values =
    host.evaluate(source.text, list.keys(vocabulary))
  used.instructions, used.values = used.instructions + instructions, used.values + values
  if used.instructions > TOTAL_INSTRUCTION_LIMIT then
    Problems.exit_now(source.path, 1, "the spec exceeds the instruction limit of 50 million in all")
  elseif used.values > TOTAL_VALUE_LIMIT then
    Problems.exit_now(source.path, 1, "the spec exceeds the limit of a million values in all")
  end
  local unknown_at = {}
  local known = list.filter(declarations, function(declaration)
    local word = declaration.word
    if vocabulary[word] then
      return true
    end
    unknown_at[declaration.line] = true
    local name = type(word) == "string" and word or "?"
    local hint = text.suggest(name, vocabulary)
    problems:add(source.path, declaration.line, ("unknown word '%s'%s"):format(name, hint))
  end)
  for index, declaration in ipairs(known) do
    declaration.source = source
    declaration.last_line = known[index + 1] and known[index + 1].line - 1
  end
  if failure then
    local number, message = failure:match("^:(%d+): (.*)")
    line = math.tointeger(tonumber(number)) or line
    if not unknown_at[line] then
      problems:add(source.path, line, name_limit(message or failure))
    end
  end
  return known, not failure
end

--- `complete` is false where a file could not be read to its end.
---@param sources Source[]
---@param vocabulary Vocabulary
---@param problems Problems
---@return Declaration[] declarations
---@return boolean complete
function load.declarations(sources, vocabulary, problems)
  local all, complete, used = {}, true, { instructions = 0, values = 0 }
  for _, source in ipairs(sources) do
    local problem, line = check_text(source)
    if problem then
      problems:add(source.path, line or 1, problem)
      complete = false
    else
      source.text = files.normalize(source.text)
      local declarations, finished = evaluate(source, vocabulary, problems, used)
      list.extend(all, declarations)
      complete = complete and finished
    end
    if #all > DECLARATION_LIMIT then
      Problems.exit_now(source.path, 1, "the spec exceeds the limit of 10,000 declarations")
    end
  end
  return all, complete
end

return load
