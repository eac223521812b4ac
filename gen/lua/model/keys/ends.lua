local Problems = require("util.problems")
local calls = require("model.calls")
local parts = require("model.parts")

---@param reading Reading
---@param name string
local function read(reading, name)
  local fn, param = reading.fn, calls.lookup(reading.scope, name)
  if param.type.kind ~= "handle" or param.origin ~= "param" or param.optional then
    Problems.fail_check("'ends' names a handle parameter that is not optional")
  end
  fn.ends, param.type.declared.can_end_early = param, true
end

---@param reading Reading
local function check(reading)
  local fn = reading.fn
  local call = fn.actions[1]
  if
    fn.ends
    and not (#fn.actions == 1 and call.ending and call.callee.api and calls.use_of(call, fn.ends))
  then
    Problems.fail_check("'ends' needs one call, which a library's resource lists in 'ended_by'")
  elseif fn.ends and call.ending.waits_for_graphs then
    if #call.arguments > 1 or call.callee.api.status.is_wide or not call.callee.returns then
      Problems.fail_check(
        "a call that waits for graphs must take only its object, and give a status that an int holds"
      )
    end
    parts.include(reading.model, "apart")
  end
end

---@type FunctionKey
return {
  words = "status",
  shape = "name",
  doc = "The call ends the resource of this handle while the handle is held, as an abort does. The last release then destroys nothing, a second call does nothing, and a borrowed handle is refused.",
  example = '"h_comm"',
  needs = { "call" },
  excludes = { "context" },
  read = read,
  check = check,
  trait = function(fn)
    return fn.ends and "ends " .. fn.ends.name
  end,
}
