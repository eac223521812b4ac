local Problems = require("util.problems")
local handles = require("model.handles")
local types = require("model.types")

---@param reading Reading
---@param written string
local function read(reading, written)
  local fn = reading.fn
  fn.returns = types.named(reading.model, written)
  if fn.returns.kind == "handle" and fn.returns.pointers == 0 then
    fn.handle = handles.require_valid(fn.returns)
  elseif fn.word ~= "accessor" then
    Problems.fail_check("a %s returns a handle type, not '%s'", fn.word, fn.returns.text)
  end
  if
    fn.handle
    and fn.handle.raw_can_die
    and not fn.declaration.settings.body
    and fn.word ~= "accessor"
  then
    Problems.fail_check(
      "the raw value of a %s can die, so only a 'body' can make one",
      fn.handle.name
    )
  end
end

---@type FunctionKey
return {
  words = "factory wrap ref constant accessor",
  shape = "code",
  doc = "The type of the result. It is a handle type, except in an accessor.",
  example = '"StreamHandle"',
  required = true,
  is_basis = true,
  read = read,
}
