-- Checks each declaration against the vocabulary, on its own.
local Problems = require("util.problems")
local host = require("host")
local implied = require("spec.implied")
local list = require("util.list")
local load = require("spec.load")
local shapes = require("spec.shapes")
local text = require("util.text")
local take_uses = require("spec.uses")
local translate_format_1 = require("spec.released.format_1")

---@class Spec
---@field folder string
---@field declarations Declaration[] The valid ones, in order, without the lock's.
---@field by_word table<string, Declaration[]> The valid ones, the lock's too.
---@field broken table<string, boolean> Names and words whose fault is reported already.
---@field catalogue Declaration[] handlegen's own APIs and resources.
---@field sources Source[]
---@field format integer The one that it is written in.

local validate = {}

--- The newest format that this version reads, by the word that states it.
validate.FORMATS = { layer = 3, lock = 3 }

--- Comes first, because a newer format may use words that this version would call mistakes.
---@param declarations Declaration[]
---@return integer? format Of the spec.
local function read_format(declarations)
  local formats = {}
  for _, declaration in ipairs(declarations) do
    local newest = validate.FORMATS[declaration.word]
    local format = newest and type(declaration.settings) == "table" and declaration.settings.format
    if math.type(format) == "integer" and (format < 1 or format > newest) then
      local advice = format > newest and "; upgrade handlegen" or ""
      local what = declaration.word == "lock" and "lock" or "spec"
      local message = "the %s has format version %d, and this handlegen reads up to version %d%s"
      message = message:format(what, format, newest, advice)
      Problems.exit_now(declaration.source.path, Problems.line_of(declaration, "format"), message)
    end
    formats[declaration.word] = formats[declaration.word] or format
  end
  return formats.layer
end

--- Checks the keys of a declaration's table, or of a table within it, which `outer` then names.
---@param declaration Declaration
---@param given table
---@param rules Word|Key
---@param problems Problems
---@param outer string?
local function check_keys(declaration, given, rules, problems, outer)
  local keys = rules.keys --[[@as table<string, Key>]]
  local where = outer and (" in '%s'"):format(outer) or ""
  for key in pairs(given) do
    if type(key) ~= "string" then
      problems:at(declaration, outer, "a value has no key%s", where)
      break
    end
  end
  for _, key in ipairs(list.keys(given)) do
    local rule, value = keys[key], given[key]
    if not rule and rules.fallible_keys and rules.fallible_keys[key] then
      local message =
        "'%s' can fail, but %s returns its result directly; declare a factory or a wrap"
      problems:at(declaration, key, message, key, "this " .. declaration.word)
    elseif not rule then
      problems:at(
        declaration,
        outer or key,
        "unknown key '%s'%s%s",
        key,
        where,
        text.suggest(key, keys)
      )
    elseif not shapes[rule.shape].fits(value) then
      problems:at(declaration, key, "'%s' must be %s", key, shapes[rule.shape].wanted)
    elseif rule.shape == "patterns" then
      for _, entry in ipairs(value) do
        local named = list.merge(entry)
        named[1] = nil
        check_keys(declaration, named, rule, problems, key)
      end
    elseif rule.keys and type(value) == "table" and rule.shape ~= "calls" then
      check_keys(declaration, value, rule, problems, key)
    end
  end
  for _, key in ipairs(list.keys(keys)) do
    if keys[key].required and given[key] == nil then
      problems:at(declaration, outer, "'%s' is missing%s", key, where)
    end
  end
end

--- Checks one declaration against its word.
---@param declaration Declaration
---@param word Word
---@param problems Problems
function validate.declaration(declaration, word, problems)
  local name_shape = shapes[word.name_shape or "name"]
  if (word.in_lock or false) ~= (declaration.source.name == load.LOCK) then
    local place = word.in_lock and "only" or "anywhere but"
    problems:at(declaration, nil, "'%s' belongs %s in %s", declaration.word, place, load.LOCK)
  elseif word.namespace and not name_shape.fits(declaration.name) then
    problems:at(
      declaration,
      nil,
      "'%s' must be followed by %s in quotes",
      declaration.word,
      name_shape.wanted
    )
  elseif not word.namespace and declaration.name ~= nil then
    problems:at(declaration, nil, "'%s' takes no name", declaration.word)
  elseif not (word.keys or word.has_rows) then
    if declaration.settings ~= nil then
      problems:at(declaration, nil, "'%s' takes no table", declaration.word)
    end
  elseif type(declaration.settings) ~= "table" then
    problems:at(declaration, nil, "the declaration has no table")
  elseif word.keys then
    check_keys(declaration, declaration.settings, word, problems)
  end
end

---@param declarations Declaration[]
---@param sources Source[]
---@param problems Problems
---@return Declaration[]
local function without_omitted(declarations, sources, problems)
  local layer = list.find(declarations, function(declaration)
    return declaration.word == "layer" and type(declaration.settings) == "table"
  end)
  if not (layer and shapes.names.fits(layer.settings.omit)) then
    return declarations
  end
  local families = {}
  for _, source in ipairs(sources) do
    families[source.name:sub(1, -5)] = true
  end
  for _, name in ipairs(layer.settings.omit) do
    if not families[name] then
      problems:at(layer, "omit", "unknown family '%s'%s", name, text.suggest(name, families))
    end
  end
  local omitted = list.set(layer.settings.omit)
  return list.filter(declarations, function(declaration)
    return not omitted[declaration.source.name:sub(1, -5)]
  end)
end

---@type Declaration[]?
local catalogue

---@param vocabulary Vocabulary
---@return Declaration[]
local function read_catalogue(vocabulary)
  local problems = Problems.new()
  local declarations = load.declarations(load.shipped("catalogue/"), vocabulary, problems)
  for _, declaration in ipairs(declarations) do
    validate.declaration(declaration, vocabulary[declaration.word], problems)
  end
  problems:exit_if_any()
  return declarations
end

--- Loads and validates. It ends the command only where later stages would have nothing to add.
---@param folder string
---@param sources Source[]
---@param vocabulary Vocabulary
---@param parts table<string, Part>
---@param problems Problems
---@return Spec
function validate.spec(folder, sources, vocabulary, parts, problems)
  local declarations, complete = load.declarations(sources, vocabulary, problems)
  host.charge_to(folder) -- from here on the work is no single file's
  local format = read_format(declarations) or validate.FORMATS.layer
  declarations = without_omitted(declarations, sources, problems)
  if format == 1 then
    declarations = translate_format_1(declarations)
  end
  declarations = list.concat(take_uses(declarations, vocabulary, parts, problems), declarations)
  list.extend(declarations, implied(declarations, vocabulary, problems))
  catalogue = catalogue or read_catalogue(vocabulary)
  host.charge_to(folder)
  ---@type Spec
  local spec = {
    folder = folder,
    declarations = {},
    by_word = {},
    broken = {},
    catalogue = catalogue,
    sources = sources,
    format = format,
  }
  local first_of = {}
  for name, word in pairs(vocabulary) do
    spec.by_word[name], first_of[word.namespace or ""] = {}, {}
  end
  for _, declaration in ipairs(declarations) do
    local before = problems:count()
    local word = vocabulary[declaration.word]
    validate.declaration(declaration, word, problems)
    local name = word.namespace and tostring(declaration.name) or declaration.word
    local namespace = first_of[word.namespace or ""]
    local first = namespace[name]
    if first and not word.can_repeat and type(declaration.name or "") == "string" then
      problems:at(declaration, nil, "already declared at %s:%d", first.source.path, first.line)
    elseif problems:count() > before then
      spec.broken[name] = true
    else
      namespace[name] = declaration
      table.insert(spec.by_word[declaration.word], declaration)
      if not word.in_lock then
        table.insert(spec.declarations, declaration)
      end
    end
  end
  if not complete then
    problems:exit_if_any()
  end
  for _, word in ipairs({ "layer", "evidence" }) do
    if not spec.by_word[word][1] then
      if not spec.broken[word] then
        problems:add(sources[1].path, 1, ("the spec has no '%s' declaration"):format(word))
      end
      problems:exit_if_any()
    end
  end
  return spec
end

return validate
