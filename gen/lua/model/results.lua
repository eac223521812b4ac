-- What a function's handle holds, where no call of the catalogue decides that.

local Problems = require("util.problems")
local keeps_key = require("model.keys.keeps")
local list = require("util.list")
local release_context_key = require("model.keys.release_context")
local slots = require("model.slots")
local types = require("model.types")

local results = {}

---@param reading Reading
---@return Additions?
function results.read_ref(reading)
  local fn = reading.fn
  local param = fn.params[1]
  if fn.word ~= "ref" then
    return nil
  elseif
    #fn.params ~= 1
    or param.direction ~= "in"
    or not types.fits(param.type, fn.handle.raw)
  then
    Problems.fail_check("a ref takes one %s", fn.handle.raw.text)
  end
  return { raw = { text = param.name, value = param, type = param.type } }
end

--- What a body of the runtime keeps is a fact of its C, so the spec can only agree with it.
---@param reading Reading
---@return Additions?
function results.follow_body(reading)
  local fn = reading.fn
  local offered = fn.body and fn.body.offered
  if not (offered and fn.is_maker) then
    return nil
  end
  local stated = fn.slots
  fn.slots = {}
  keeps_key.read(reading, offered.keeps)
  for _, slot in ipairs(stated) do
    local actual = slots.of(fn, slot.source.value, slot.source.field)
    if not actual or slot.is_field and actual.name ~= slot.name then
      local where = slot.is_field and (" in the field '%s'"):format(slot.name) or ""
      Problems.fail_check("%s does not keep '%s'%s", fn.body.name, slot.source.text, where)
    end
  end
  if offered.release_context then
    release_context_key.read(reading, offered.release_context)
  elseif fn.release_context then
    Problems.fail_check("%s does not release in a context", fn.body.name)
  end
  return { slots = fn.slots, release_context = fn.release_context }
end

---@param reading Reading
---@return Additions?
function results.save_what_the_release_needs(reading)
  local model, fn = reading.model, reading.fn
  local gives_status = list.find(fn.releases, function(call)
    return call.callee.returns or call.callee.api
  end)
  if fn.release_context and not (fn.body or gives_status) then
    Problems.fail_check("'release_context' needs a release that gives CUresult")
  end
  local arguments = list.of(fn.release_context)
  for _, call in ipairs(fn.releases) do
    list.extend(arguments, call.arguments)
  end
  for _, argument in ipairs(arguments) do
    if argument.value and not (argument.field and slots.of(fn, argument.value, argument.field)) then
      slots.save_for_release(model, fn, argument.value)
    end
  end
  return { slots = fn.slots }
end

---@param reading Reading
function results.check_release(reading)
  local fn = reading.fn
  local by_body = fn.body and #fn.body.release_calls > 0
  if fn.is_maker and not (fn.releases[1] or fn.no_release or fn.borrowed or by_body) then
    Problems.fail_check("a %s needs 'release' or 'no_release'", fn.word)
  elseif by_body and fn.no_release then
    Problems.fail_check("'no_release' is wrong: the result of %s has a release", fn.body.name)
  end
end

return results
