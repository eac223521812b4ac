local Problems = require("util.problems")
local calls = require("model.calls")
local handles = require("model.handles")

---@param reading Reading
---@param written string
local function read(reading, written)
  local fn = reading.fn
  local context = calls.argument(reading.model, reading.scope, written)
  local value = context.value
  local is_local = value and value.origin == "local" and context.type.text == "CUcontext"
  if
    not value
    or value.direction == "out"
    or context.operator
    or not (is_local or handles.is_context(context.type))
  then
    Problems.fail_check(
      "'%s' is %s, not a context",
      written,
      value and context.type.text or "a literal"
    )
  end
  fn.context = context
end

---@type FunctionKey
return {
  words = "factory status",
  shape = "code_or_false",
  doc = "The context that the calls run in: a parameter, a field of one, or a local. The caller's context is put back afterwards, and the function gains the parameter `restore_status`.",
  example = '"h_module.context"',
  needs = { "create", "call" },
  can_fail = true,
  read = read,
}
