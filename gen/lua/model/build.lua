-- Turns a valid spec, a toolkit's facts and the runtime's parts into one model of the layer.
local Problems = require("util.problems")
local apis = require("model.apis")
local callees = require("model.callees")
local catalogue = require("catalogue.index")
local clashes = require("spec.clashes")
local errors = require("model.errors")
local beyond_format_2 = require("spec.released.format_2")
local functions = require("model.functions")
local handles = require("model.handles")
local language = require("model.language")
local list = require("util.list")
local load = require("spec.load")
local lock = require("toolkit.lock")
local newer_names = require("spec.released.newer_names")
local ownership = require("model.ownership")
local parts = require("model.parts")
local reserved = require("spec.reserved")
local resources = require("model.resources")
local stand_ins = require("model.stand_ins")
local validate = require("spec.validate")

---@class Names
---@field prefix string
---@field library string
---@field package string
---@field error_base string?
---@field error_class string?
---@field python_cleanup string
---@field notice string?
---@field warning_base string?
---@field explain_error string?

---@class Model
---@field spec Spec
---@field toolkit Toolkit
---@field catalogue Catalogue
---@field problems Problems
---@field sticky_base_exception boolean
---@field without string[] The targets that the spec switches off, and perhaps `tracking`.
---@field is_lean boolean
---@field yielded table<string, boolean> Names that the spec has, so that ours step aside.
---@field prefix string Starts every C name, with its underscore.
---@field names Names
---@field errors Errors
---@field types table<string, Type>
---@field declared table<string, Handle|Callback>
---@field handles Handle[]
---@field transactions Handle[]
---@field callbacks Callback[]
---@field roles table<string, Handle>
---@field role_names table<string, string> The spec's name for each type that the runtime names.
---@field parts table<string, Part>
---@field included table<string, Part|false> False for a part that the spec cannot have.
---@field offers table<string, Offer>
---@field apis table<string, Api>
---@field api_of table<string, Api> By the name of a library's function, type or constant.
---@field driver table<string, Callee> The driver functions in use.
---@field driver_declarations table<string, Declaration>
---@field steps table<string, Callee>
---@field functions Function[]
---@field function_named table<string, Function>

local build = {}

local ASKED_FOR = { "cpp", "python", "tracking" }

---@param name string
local function check_layer_name(name)
  if not name:find("^%l[%l%d_]*$") or name:find("_$") then
    Problems.fail_check(
      "'%s' must be lower-case letters and digits, with '_' only between them",
      name
    )
  elseif name ~= "cuh" then
    reserved.check(name)
  end
end

---@param declaration Declaration
---@param problems Problems
---@return Names
local function read_names(declaration, problems)
  local settings = declaration.settings
  for _, key in ipairs({ "prefix", "library" }) do
    if settings[key] then
      problems:check(declaration, key, check_layer_name, settings[key])
    end
  end
  for _, key in ipairs({ "package", "error_base", "error_class", "warning_base", "explain_error" }) do
    problems:check(declaration, key, reserved.check_python, settings[key] or "")
  end
  if settings.error_class and settings.error_base then
    problems:at(declaration, "error_class", "give either 'error_class' or 'error_base', not both")
  end
  local library = settings.library or "cuhandle"
  if clashes.HEADERS[library] then
    problems:at(
      declaration,
      "library",
      "the layer's header would hide <%s.h>, which the layer includes; choose a name such as %s_handles",
      library,
      library
    )
  end
  return {
    prefix = settings.prefix or "cuh",
    library = library,
    package = settings.package or library,
    error_base = settings.error_base,
    error_class = settings.error_class,
    python_cleanup = settings.python_cleanup or "any_thread",
    notice = settings.notice,
    warning_base = settings.warning_base,
    explain_error = settings.explain_error,
  }
end

--- A lean layer is without all that it does not ask for.
---@param declaration Declaration
---@param problems Problems
---@return string[]
local function read_without(declaration, problems)
  local settings = declaration.settings
  local without, with = settings.without or {}, list.set(settings.with or {})
  if list.set(without).tracking then
    problems:at(
      declaration,
      "without",
      "only a lean layer can do without 'tracking', and does unless 'with' names it"
    )
  end
  if settings.layout ~= "lean" then
    if settings.with then
      problems:at(
        declaration,
        "with",
        "'with' needs layout = \"lean\"; any other layer has all of those"
      )
    end
    return without
  end
  for _, name in ipairs(settings.with or {}) do
    if not list.set(ASKED_FOR)[name] then
      problems:at(declaration, "with", "'%s' is not one of %s", name, table.concat(ASKED_FOR, ", "))
    end
  end
  return list.concat(
    without,
    list.filter(ASKED_FOR, function(name)
      return not (with[name] or with.python)
    end)
  )
end

--- A part's C is compiled whole, so it needs its steps and driver functions, used or not.
---@param model Model
local function load_what_the_parts_call(model)
  local layer = model.spec.by_word.layer[1]
  for _, part in ipairs(parts.included(model)) do
    callees.listed(model, part.calls, layer, "calls")
    for _, step in ipairs(part.step) do
      model.problems:check(layer, nil, callees.find, model, step.name, layer)
    end
    for _, settings in ipairs(list.pluck(part.body, "settings")) do
      for _, key in ipairs({ "calls", "may_call", "release_calls" }) do
        callees.listed(model, settings[key], layer, key)
      end
    end
  end
end

--- Ends the command if anything is wrong with the spec.
---@param spec Spec
---@param toolkit Toolkit
---@param all_parts table<string, Part>
---@param problems Problems
---@param skips_errors boolean? Leaves unchecked what `update` compares itself.
---@return Model
function build.model(spec, toolkit, all_parts, problems, skips_errors)
  local layer = spec.by_word.layer[1]
  local names = read_names(layer, problems)
  local symbols = list.filter(spec.declarations, function(declaration)
    return language.vocabulary[declaration.word].namespace == "symbol"
  end)
  ---@type Model
  local model = {
    spec = spec,
    toolkit = toolkit,
    catalogue = catalogue.new(),
    apis = {},
    api_of = {},
    problems = problems,
    sticky_base_exception = layer.settings.sticky_base_exception or false,
    without = read_without(layer, problems),
    is_lean = layer.settings.layout == "lean",
    names = names,
    prefix = names.prefix .. "_",
    yielded = list.set(newer_names.taken_by(symbols)),
    errors = errors.read(spec),
    types = {},
    declared = {},
    handles = {},
    transactions = {},
    callbacks = {},
    roles = {},
    role_names = {},
    parts = all_parts,
    included = {},
    offers = parts.offers(all_parts),
    driver = {},
    driver_declarations = {},
    steps = {},
    functions = {},
    function_named = {},
  }
  if not skips_errors then
    errors.check(model)
    stand_ins.check(model)
  end
  for _, name in ipairs(parts.unasked(model)) do
    problems:check(layer, nil, parts.include, model, name)
  end
  apis.build(model)
  handles.build(model)
  resources.build(model)
  callees.build(model)
  for _, declaration in ipairs(spec.by_word.runtime) do
    problems:check(declaration, nil, parts.include, model, declaration.name)
  end
  functions.build(model)
  load_what_the_parts_call(model)
  apis.note_captures(model)
  ownership.check_for_cycles(model)
  problems:exit_if_any()
  return model
end

--- Reads and validates a spec.
---@param folder string
---@param all_parts table<string, Part>
---@param problems Problems
---@param sources Source[]? Read from the folder if not given.
---@return Spec
function build.spec(folder, all_parts, problems, sources)
  if not sources then
    sources = load.folder(folder)
    load.warn_of_skipped(folder, problems)
  end
  return validate.spec(folder, sources, language.vocabulary, all_parts, problems)
end

--- The model of a spec with its own lock.
---@param folder string
---@param all_parts table<string, Part>
---@param sources Source[]? Read from the folder if not given.
---@return Model
function build.from(folder, all_parts, sources)
  local problems = Problems.new()
  local spec = build.spec(folder, all_parts, problems, sources)
  local model = build.model(spec, lock.require(spec, problems), all_parts, problems)
  local declaration, word = beyond_format_2(model)
  if declaration then
    local message = "'%s' as it is used here needs spec format 3; write format = 3 in 'layer'"
    problems:at(declaration, word, message, word)
    problems:exit_if_any()
  end
  return model
end

return build
