local Problems = require("util.problems")
local calls = require("model.calls")

---@param reading Reading
---@param written string
local function read(reading, written)
  local wanted = reading.fn.handle.raw
  local raw = calls.argument(reading.model, reading.scope, written)
  if calls.misfit(reading.model, raw, wanted) or raw.as_pointer or raw.operator then
    Problems.fail_check("the raw value must be %s, and '%s' is not", wanted.text, raw.text)
  end
  reading.fn.raw = raw
end

---@type FunctionKey
return {
  words = "factory wrap constant",
  shape = "code",
  doc = "The raw value, where no call gives it in `out`: a parameter, a local or a constant.",
  example = '"CU_STREAM_LEGACY"',
  read = read,
}
