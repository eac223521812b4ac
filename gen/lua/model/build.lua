-- Stage three: a valid spec and a toolkit's facts become one model of the layer.
local Problems = require("util.problems")
local callees = require("model.callees")
local errors = require("model.errors")
local functions = require("model.functions")
local handles = require("model.handles")
local load = require("spec.load")
local lock = require("toolkit.lock")
local ownership = require("model.ownership")
local reserved = require("spec.reserved")
local samples = require("model.samples")
local validate = require("spec.validate")

---@class Names
---@field prefix string
---@field library string
---@field package string

---@class Model
---@field spec Spec
---@field facts Facts
---@field problems Problems
---@field layer table The keys of the `layer` declaration.
---@field names Names
---@field errors Errors
---@field types table<string, Type>
---@field declared table<string, Handle|Callback>
---@field handles Handle[]
---@field transactions Handle[]
---@field callbacks Callback[]
---@field handle_of_raw table<string, Handle> For the raw types that are CUDA's own.
---@field driver table<string, Callee> The driver functions in use.
---@field driver_declarations table<string, Declaration>
---@field steps table<string, Callee>
---@field functions Function[]
---@field function_named table<string, Function>
---@field rounds table<Function, Round[]>

local build = {}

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
  local body = declaration.body
  for _, key in ipairs({ "prefix", "library", "package" }) do
    if body[key] then
      problems:check(declaration, key, check_layer_name, body[key])
    end
  end
  local library = body.library or "cuhandle"
  return { prefix = body.prefix or "cuh", library = library, package = body.package or library }
end

--- Ends the command if anything is wrong with the spec.
---@param spec Spec
---@param facts Facts
---@param problems Problems
---@param skips_errors boolean? Leaves the error classes unchecked.
---@return Model
function build.model(spec, facts, problems, skips_errors)
  local layer = spec.by_word.layer[1]
  ---@type Model
  local model = {
    spec = spec,
    facts = facts,
    problems = problems,
    layer = layer.body,
    names = read_names(layer, problems),
    errors = errors.read(spec),
    types = {},
    declared = {},
    handles = {},
    transactions = {},
    callbacks = {},
    handle_of_raw = {},
    driver = {},
    driver_declarations = {},
    steps = {},
    functions = {},
    function_named = {},
    rounds = {},
  }
  if not skips_errors then
    errors.check(model)
  end
  handles.build(model)
  callees.build(model)
  functions.build(model)
  ownership.refuse_cycles(model)
  problems:exit_if_any()
  samples.plan(model)
  problems:exit_if_any()
  return model
end

--- The model of a spec with its own lock.
---@param folder string
---@param sources Source[]? Read from the folder if not given.
---@return Model
function build.from(folder, sources)
  local problems = Problems.new()
  local spec = validate.spec(folder, sources or load.folder(folder), problems)
  return build.model(spec, lock.require(spec, problems), problems)
end

return build
