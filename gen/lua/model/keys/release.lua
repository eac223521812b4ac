local Problems = require("util.problems")
local apis = require("model.apis")
local call_lists = require("model.call_lists")
local list = require("util.list")
local slots = require("model.slots")

local BESIDE = { through = call_lists.KEYS.through }

---@param reading Reading
---@param value string|table
local function read(reading, value)
  local fn = reading.fn
  fn.releases = call_lists.read(reading, slots.release_scope(fn), value, BESIDE)
  for _, call in ipairs(fn.releases) do
    local is_adopted = call.callee.api and not list.set(apis.called_by(fn.actions))[call.callee.api]
    if is_adopted and #fn.releases > 1 then
      Problems.fail_check(
        "a library's destroy must be the whole release of an object that is adopted"
      )
    elseif
      call.through
      and (
        not is_adopted
        or not call.through.value
        or call.through.type.text ~= "void *"
        or call.through.value.origin ~= "param"
      )
    then
      Problems.fail_check("'through' needs a library's destroy, and a parameter of type void *")
    end
  end
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "calls",
  doc = "The calls that end the resource, in order, which name its raw value `raw`. If one fails, the rest are skipped and the failure is reported.",
  example = '"cuStreamDestroy(raw)"',
  keys = BESIDE,
  can_fail = true,
  read = read,
}
