-- Stage two: each declaration is checked against the vocabulary, on its own.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")
local load = require("spec.load")
local shapes = require("spec.shapes")
local text = require("util.text")
local vocabulary = require("spec.vocabulary")

---@class Spec
---@field folder string
---@field declarations Declaration[] The valid ones, in order, without the lock's.
---@field by_word table<string, Declaration[]> The valid ones, the lock's too.
---@field broken table<string, boolean> Names and words whose fault is reported already.
---@field sources Source[]

local validate = {}

validate.FORMAT = 1

local FALLIBLE_KEYS = list.set(text.words([[create call calls prepare release release_calls keeps
  context body borrows_without]]))

---@type table<string, string[]>
local REQUIRED_KEYS = {}
for name, word in pairs(vocabulary) do
  REQUIRED_KEYS[name] = list.filter(list.keys(word.keys or {}), function(key)
    return word.keys[key].required
  end)
end

--- Comes first, because a newer format may use words that this version would call mistakes.
---@param declarations Declaration[]
local function refuse_newer_format(declarations)
  for _, declaration in ipairs(declarations) do
    local is_header = declaration.word == "layer" or declaration.word == "lock"
    local format = is_header and type(declaration.body) == "table" and declaration.body.format
    if math.type(format) == "integer" and format ~= validate.FORMAT then
      local advice = format > validate.FORMAT and "; upgrade handlegen" or ""
      local what = declaration.word == "lock" and "lock" or "spec"
      local message = "the %s has format version %d, and this handlegen reads version %d%s"
      message = message:format(what, format, validate.FORMAT, advice)
      Problems.exit_now(declaration.source.path, Problems.line_of(declaration, "format"), message)
    end
  end
end

---@param declaration Declaration
---@param key any
---@param problems Problems
local function report_unknown_key(declaration, key, problems)
  local word = vocabulary[declaration.word]
  if type(key) ~= "string" then
    problems:at(declaration, nil, "a value has no key")
  elseif word.returns_directly and FALLIBLE_KEYS[key] then
    local message = "'%s' can fail, but %s returns its result directly; declare a factory or a wrap"
    problems:at(declaration, key, message, key, "this " .. declaration.word)
  else
    problems:at(declaration, key, "unknown key '%s'%s", key, text.suggest(key, word.keys))
  end
end

---@param declaration Declaration
---@param keys table<string, Key>
---@param problems Problems
local function check_body(declaration, keys, problems)
  local body = declaration.body
  for key in pairs(body) do
    if type(key) ~= "string" then
      report_unknown_key(declaration, key, problems)
      break
    end
  end
  for _, key in ipairs(list.keys(body)) do
    if not keys[key] then
      report_unknown_key(declaration, key, problems)
    elseif not shapes[keys[key].shape].fits(body[key]) then
      problems:at(declaration, key, "'%s' must be %s", key, shapes[keys[key].shape].wanted)
    end
  end
  for _, key in ipairs(REQUIRED_KEYS[declaration.word]) do
    if body[key] == nil then
      problems:at(declaration, nil, "'%s' is missing", key)
    end
  end
end

---@param declaration Declaration
---@param problems Problems
local function check(declaration, problems)
  local word = vocabulary[declaration.word]
  if (word.in_lock or false) ~= (declaration.source.name == load.LOCK) then
    local place = word.in_lock and "only" or "anywhere but"
    problems:at(declaration, nil, "'%s' belongs %s in %s", declaration.word, place, load.LOCK)
  elseif word.namespace and not shapes.name.fits(declaration.name) then
    problems:at(declaration, nil, "'%s' must be followed by a C name in quotes", declaration.word)
  elseif not word.namespace and declaration.name ~= nil then
    problems:at(declaration, nil, "'%s' takes no name", declaration.word)
  elseif not (word.keys or word.has_rows) then
    if declaration.body ~= nil then
      problems:at(declaration, nil, "'%s' takes no table", declaration.word)
    end
  elseif type(declaration.body) ~= "table" then
    problems:at(declaration, nil, "the declaration has no table")
  elseif word.keys then
    check_body(declaration, word.keys, problems)
  end
end

---@param declarations Declaration[]
---@param sources Source[]
---@param problems Problems
---@return Declaration[]
local function without_omitted(declarations, sources, problems)
  local layer = list.find(declarations, function(declaration)
    return declaration.word == "layer" and type(declaration.body) == "table"
  end)
  if not (layer and shapes.names.fits(layer.body.omit)) then
    return declarations
  end
  local families = {}
  for _, source in ipairs(sources) do
    families[source.name:sub(1, -5)] = true
  end
  for _, name in ipairs(layer.body.omit) do
    if not families[name] then
      problems:at(layer, "omit", "unknown family '%s'%s", name, text.suggest(name, families))
    end
  end
  local omitted = list.set(layer.body.omit)
  return list.filter(declarations, function(declaration)
    return not omitted[declaration.source.name:sub(1, -5)]
  end)
end

--- Loads and validates. It ends the command only where later stages would have nothing to add.
---@param folder string
---@param sources Source[]
---@param problems Problems
---@return Spec
function validate.spec(folder, sources, problems)
  local declarations, complete = load.declarations(sources, problems)
  host.charge_to(folder) -- from here on the work is no single file's
  refuse_newer_format(declarations)
  ---@type Spec
  local spec = { folder = folder, declarations = {}, by_word = {}, broken = {}, sources = sources }
  local first_of = {}
  for name, word in pairs(vocabulary) do
    spec.by_word[name], first_of[word.namespace or ""] = {}, {}
  end
  for _, declaration in ipairs(without_omitted(declarations, sources, problems)) do
    local before = problems:count()
    check(declaration, problems)
    local word = vocabulary[declaration.word]
    local name = word.namespace and tostring(declaration.name) or declaration.word
    local namespace = first_of[word.namespace or ""]
    local first = namespace[name]
    if first and type(declaration.name or "") == "string" then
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
