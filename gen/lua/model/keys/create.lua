local Problems = require("util.problems")
local call_lists = require("model.call_lists")
local calls = require("model.calls")

local BESIDE = { undo = call_lists.KEYS.undo, if_green = call_lists.KEYS.if_green }

---@param reading Reading
---@param value string|table
local function read(reading, value)
  local fn, scope = reading.fn, reading.scope
  scope.values.out = { name = "out", type = fn.handle.raw, direction = "out", origin = "out" }
  scope.new_locals = fn.locals
  fn.actions = call_lists.read(reading, scope, value, BESIDE, function(call)
    if calls.position_of(call, "out") then
      -- From here on the value exists, and later calls name it as a release does.
      fn.making, scope.values.out = call, nil
      scope.values.raw = { name = "raw", type = fn.handle.raw, origin = "raw" }
    end
  end)
  scope.values.out, scope.values.raw, scope.new_locals = nil, nil, nil
  if (fn.making ~= nil) == (fn.declaration.settings.raw ~= nil) then
    Problems.fail_check("the raw value must come from either 'out' in the call or the key 'raw'")
  end
  for _, call in ipairs(fn.actions) do
    if call.if_green and (call ~= fn.making or not calls.position_of(call.if_green, "out")) then
      Problems.fail_check(
        "'if_green' can only replace the call that gives 'out', and must give it too"
      )
    end
  end
end

---@type FunctionKey
return {
  words = "factory",
  shape = "calls",
  doc = "The calls that make the resource, in order. One of them gives the raw value in `out`, and later ones name it `raw`. An argument such as `&desc` declares a local. If a call fails, the earlier ones are undone in reverse.",
  example = [[{
  "cuDevResourceGenerateDesc(&desc, resources, count)",
  "cuGreenCtxCreate(out, desc, device, flags)",
}]],
  keys = BESIDE,
  can_fail = true,
  is_basis = true,
  read = read,
}
