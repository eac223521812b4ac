-- Chooses the arguments with which a test calls a function. It offers what could serve, best first,
-- and a kind of test takes the first that it can spell in C.
local Problems = require("util.problems")
local calls = require("model.calls")
local destinations = require("targets.samples.destinations")
local list = require("util.list")
local slots = require("model.slots")
local text = require("util.text")

--- An offer has at most one of the fields from `literal` on. With none it asks for a stock value.
---@class Sample
---@field fn Function
---@field param Value
---@field position integer
---@field destination Destination?
---@field value string Its C, once it is taken.
---@field is_stated boolean? The spec or a runtime part names it.
---@field literal string?
---@field fixture string? A hand-written function whose result is passed.
---@field maker Function? Its result is passed.
---@field resource Resource? One is made without the layer.
---@field expression string? The catalogue's, which works on a real GPU.

--- A kind of test.
---@class Speller
---@field rank fun(maker: Function): integer? Lower is better. Nil leaves the maker out.
---@field spell fun(sample: Sample): string?
---@field check fun(fn: Function)? Fails the check for a function that it cannot call at all.

---@class Chooser
---@field private model Model
---@field private offered table<string, boolean> The functions that hand-written C defines.
---@field private speller Speller
---@field private chosen table<Function, Sample[]|false> False while they are being chosen.
---@field makers table<Handle, Function[]> Best first.
local Chooser = {}
Chooser.__index = Chooser

---@param model Model
---@param offered table<string, boolean>
---@param speller Speller
---@return Chooser
function Chooser.new(model, offered, speller)
  local makers, order = {}, {}
  for _, fn in ipairs(model.functions) do
    local rank = fn.handle and fn.word ~= "accessor" and speller.rank(fn)
    if rank then
      makers[fn.handle] = makers[fn.handle] or {}
      table.insert(makers[fn.handle], fn)
      order[fn] = rank .. fn.name
    end
  end
  for _, candidates in pairs(makers) do
    table.sort(candidates, function(a, b)
      return order[a] < order[b]
    end)
  end
  return setmetatable(
    { model = model, offered = offered, speller = speller, chosen = {}, makers = makers },
    Chooser
  )
end

---@private
---@param param Value
---@param written string
---@return table offer
function Chooser:read_stated(param, written)
  local model = self.model
  local maker = model.function_named[written]
  if written:find("^fixture_[%w_]+$") then
    if not self.offered[written] then
      local message = "no C file in the templates' fixtures/ defines '%s'%s"
      Problems.fail_check(message, written, text.suggest(written, self.offered))
    end
    return { is_stated = true, fixture = written }
  elseif calls.literal_for(model, written, param.type) then
    return { is_stated = true, literal = calls.literal_for(model, written, param.type) }
  elseif not (maker and maker.returns == param.type and maker.word ~= "accessor") then
    local hint = maker and "" or text.suggest(written, model.function_named)
    local message = not model.spec.broken[written] and "the sample '%s' does not give a %s%s" or nil
    Problems.fail_check(message, written, param.type.text, hint)
  end
  return { is_stated = true, maker = maker }
end

--- The makers that fill each field through which the function reaches another handle come first.
---@private
---@param fn Function
---@param param Value
---@return table[] offers
function Chooser:offer_handles(fn, param)
  local arguments = list.of(fn.context, fn.release_context)
  for _, call in ipairs(list.concat(fn.queries, fn.actions)) do
    list.extend(arguments, call.arguments)
  end
  local fields = list.filter_map(arguments, function(argument)
    return argument.value == param and argument.field or nil
  end)
  local handle = param.type.declared --[[@as Handle]]
  local all = list.map(self.makers[handle] or {}, function(maker)
    return { maker = maker }
  end)
  local fitting = list.filter(fields[1] and all or {}, function(offer)
    return not list.find(fields, function(field)
      return not slots.of(offer.maker, assert(field))
    end)
  end)
  if fn.context and fn.context.field and fn.context.value == param then
    if not fitting[1] then
      local message =
        "no function fills the field that '%s' reads, so there would never be a context"
      Problems.fail_check(message, fn.context.text)
    end
    return fitting
  end
  return list.concat(
    fitting,
    list.of(handle.sample and self:read_stated(param, handle.sample)),
    all
  )
end

---@private
---@param sample Sample With no offer yet.
---@param stated any
---@return table[] offers
function Chooser:offer(sample, stated)
  local type, destination = sample.param.type, sample.destination
  local resource = destination and destination.resource
  local expression = destination and (destination.entry.samples or {})[destination.name]
  local is_handle = type.kind == "handle" or type.kind == "transaction"
  local of_type = type.kind == "callback" and type.declared.sample
  return list.concat(
    list.of(stated ~= nil and self:read_stated(sample.param, tostring(stated))),
    list.of(not is_handle and resource and { resource = resource }),
    list.of(expression and { expression = expression }),
    is_handle and self:offer_handles(sample.fn, sample.param) or {},
    list.of(is_handle and resource and { resource = resource }),
    list.of(of_type and self:read_stated(sample.param, of_type)),
    { {} }
  )
end

--- A maker that nobody named is passed over where its own arguments cannot be had.
---@private
---@param sample Sample
---@return boolean
function Chooser:can_make(sample)
  if not sample.maker then
    return true
  elseif sample.is_stated then
    return self:samples_of(sample.maker) ~= nil
  end
  return self.chosen[sample.maker] ~= false and pcall(self.samples_of, self, sample.maker)
end

--- The samples that hand-written C asks for, by the parameter that reaches it.
---@param fn Function
---@return table<string, any>
local function samples_of_the_runtime(fn)
  local found = list.merge(fn.body and fn.body.offered and fn.body.offered.samples or {})
  for _, call in ipairs(list.concat(fn.queries, fn.actions, fn.releases)) do
    for position, value in ipairs(call.callee.samples and call.callee.values or {}) do
      local argument = call.arguments[position]
      local passed = (argument.value and argument.value.origin == "raw" and fn.raw or argument).value
      if passed and passed.origin == "param" and call.callee.samples[value.name] ~= nil then
        found[passed.name] = call.callee.samples[value.name]
      end
    end
  end
  return found
end

--- A sample for every parameter but the outputs. Fails the check where one cannot be had.
---@param fn Function
---@param overrides table<string, any>
---@return Sample[]
function Chooser:choose(fn, overrides)
  local stated =
    list.merge(samples_of_the_runtime(fn), fn.tests and fn.tests.samples or {}, overrides)
  local names, places = list.set(list.pluck(fn.params, "name")), destinations.of(self.model, fn)
  for _, name in ipairs(list.keys(stated)) do
    if not names[name] then
      Problems.fail_check(
        "a sample is for '%s', which is no parameter%s",
        name,
        text.suggest(name, names)
      )
    end
  end
  if self.speller.check then
    self.speller.check(fn)
  end
  return list.filter_map(fn.params, function(param, position)
    if param.direction == "out" then
      return nil
    end
    local asked = { fn = fn, param = param, position = position, destination = places[param.name] }
    for _, offer in
      ipairs(self:offer(asked --[[@as Sample]], stated[param.name]))
    do
      local sample = list.merge(asked, offer)
      sample.value = self.speller.spell(sample)
      if sample.value and self:can_make(sample) then
        return sample
      end
    end
    local message =
      "the tests cannot make a %s for '%s'; name a function or a fixture in tests.samples"
    Problems.fail_check(message, param.type.written, param.name)
  end)
end

--- The same with no overrides, which is how one function's result becomes another's argument.
---@param fn Function
---@return Sample[]
function Chooser:samples_of(fn)
  if self.chosen[fn] == false then
    Problems.fail_check("the sample '%s' depends on itself", fn.name)
  elseif not self.chosen[fn] then
    self.chosen[fn] = false
    local is_chosen, result = pcall(self.choose, self, fn, {})
    self.chosen[fn] = is_chosen and result or nil
    if not is_chosen then
      error(result, 0)
    end
  end
  return self.chosen[fn] --[=[@as Sample[]]=]
end

return Chooser
