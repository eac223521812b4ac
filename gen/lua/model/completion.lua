-- What follows from a function's keys once all of them are read. Each fact is derived by one stage,
-- which sees only what it asks for, and changes the function only through what it returns.

local endings = require("model.endings")
local interface = require("model.interface")
local keeping = require("model.keeping")
local keys = require("model.keys")
local list = require("util.list")
local ordering = require("model.ordering")
local release_safety = require("model.release_safety")
local resources = require("model.resources")
local results = require("model.results")
local text = require("util.text")

--- New values for some fields of a Function.
---@alias Additions table<string, any>

---@class Stage
---@field [1] fun(reading: Reading): Additions?
---@field takes string The fields that it reads, of those that stages change.
---@field key string? Its problems get this key's line.

local KEEPING = "actions context current_context locals owned queries raw releases slots"

---@type Stage[]
local STAGES = {
  { results.read_ref, takes = "", key = "params" },
  { results.follow_body, takes = "locals release_context slots", key = "keeps" },
  { resources.assume, takes = "releases", key = "release" },
  { keeping.choose_context, takes = "actions context", key = "context" },
  { ordering.find_green_context, takes = "context", key = "create" },
  { endings.follow_actions, takes = "actions context raw slots", key = "create" },
  {
    endings.follow_release,
    takes = "actions lives locals no_release owned raw releases slots unchecked",
    key = "release",
  },
  { keeping.keep_what_it_lives_in, takes = KEEPING, key = "keeps" },
  { keeping.place_release, takes = KEEPING .. " release_context", key = "release_context" },
  { results.check_release, takes = "no_release releases" },
  { ordering.check_numbers, takes = "actions releases" },
  {
    results.save_what_the_release_needs,
    takes = "release_context releases slots",
    key = "release",
  },
  {
    ordering.split_off_queries,
    takes = "actions context locals owned queries slots",
    key = "create",
  },
  {
    ordering.find_unused_parameters,
    takes = "actions context queries raw releases slots",
    key = "params",
  },
  { release_safety, takes = "actions owned release_context releases slots" },
  {
    interface.gather_driver_functions,
    takes = "actions context current_context queries release_context release_safety releases",
  },
  { interface.list_parameters, takes = "actions context locals queries raw" },
  { interface.identify_result, takes = "owned releases" },
}

---@type table<Stage, table<string, boolean>>
local taken_by, changing = {}, {}
for _, stage in ipairs(STAGES) do
  taken_by[stage] = list.set(text.words(stage.takes))
  changing = list.merge(changing, taken_by[stage])
end

local LISTS = list.set(text.words("actions lives locals owned queries releases slots unchecked"))

--- The function as a stage sees it, with lists that are the stage's own.
---@param fn Function
---@param taken table<string, boolean>
---@return Function
local function view_of(fn, taken)
  local view = {}
  for field in pairs(taken) do
    view[field] = LISTS[field] and list.concat(fn[field]) or fn[field]
  end
  return setmetatable(view, {
    __index = function(_, field)
      assert(taken[field] or not changing[field], "a stage reads a field that it does not take")
      return fn[field]
    end,
  })
end

---@param reading Reading
---@param stage Stage
local function run(reading, stage)
  local fn = reading.fn
  local given = { model = reading.model, scope = reading.scope, fn = view_of(fn, taken_by[stage]) }
  for field, value in pairs(stage[1](given) or {}) do
    fn[field] = value
  end
end

---@param reading Reading
---@return boolean passed
return function(reading)
  local problems, declaration = reading.model.problems, reading.fn.declaration
  for _, stage in ipairs(STAGES) do
    if not problems:check(declaration, stage.key, run, reading, stage) then
      return false
    end
  end
  return not list.find(keys, function(key)
    return key.check and not problems:check(declaration, key.name, key.check, reading)
  end)
end
