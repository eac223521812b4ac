-- Reads the file part.lua in each folder of the runtime, where a part declares what it needs of a
-- spec and what it offers to one.
local Problems = require("util.problems")
local list = require("util.list")
local load = require("spec.load")
local validate = require("spec.validate")
local vocabulary = require("spec.vocabulary")
local words = require("spec.words")

---@class Part
---@field name string
---@field parts string[] The other parts that its C calls.
---@field offers string[] Its fixtures and field types. Its steps and bodies are offered too.
---@field calls string[]? The driver functions that its C needs, beside its steps' and bodies'.
---@field role Declaration[] The types that its C names, and what it needs of each.
---@field step Declaration[]
---@field body Declaration[]

---@param shapes table<string, string> By key.
---@param namespace string?
---@return Word
local function word(shapes, namespace)
  local keys = {}
  for key, shape in pairs(shapes) do
    keys[key] = words.optional(shape, "", "")
  end
  return { doc = "", keys = keys, namespace = namespace }
end

--- docs/spec/templates.md describes these words.
---@type Vocabulary
local WORDS = {
  part = word({ doc = "text", parts = "names", offers = "names", calls = "names" }),
  role = word({
    doc = "text",
    type = "name",
    raw = "code",
    fields = "codes",
    params = "codes",
    registry = "flag",
    raw_can_die = "flag",
    is_shared = "flag",
    sample = "name",
  }, "role"),
  step = vocabulary.step,
  body = word({
    returns = "code",
    params = "codes",
    optional = "names",
    keeps = "keeps",
    keeps_context = "flag",
    shorthand = "name",
    release_context = "name",
    cached = "name",
    calls = "names",
    may_call = "names",
    release_calls = "names",
    bookkeeping = "flag",
    reports = "flag",
    arrange = "name",
    effect = "name",
    amounts_to = "code",
    samples = "values",
  }, "step"),
}

--- A folder without a part.lua needs nothing, and declares nothing.
---@param manifests table<string, Source|false> By the folder's name.
---@return table<string, Part>
return function(manifests)
  local parts, problems = {}, Problems.new()
  for _, name in ipairs(list.keys(manifests)) do
    local part = { name = name, parts = {}, offers = {}, role = {}, step = {}, body = {} }
    for _, declaration in ipairs((load.declarations(list.of(manifests[name]), WORDS, problems))) do
      validate.declaration(declaration, WORDS[declaration.word], problems)
      problems:exit_if_any()
      if declaration.word == "part" then
        part.parts, part.offers =
          declaration.settings.parts or {}, declaration.settings.offers or {}
        part.calls = declaration.settings.calls
      else
        table.insert(part[declaration.word] --[[@as table]], declaration)
      end
    end
    parts[name] = part
  end
  problems:exit_if_any()
  return parts
end
