local Problems = require("util.problems")
local calls = require("model.calls")
local list = require("util.list")

---@param reading Reading
---@param given table<string, string|integer|boolean>
local function read(reading, given)
  for _, name in ipairs(list.keys(given)) do
    local param, written = calls.lookup(reading.scope, name), tostring(given[name])
    param.default = param.direction == "in"
        and calls.literal_for(reading.model, written, param.type)
      or nil
    if not param.default then
      Problems.fail_check(
        "the default of '%s' must be a number or a constant that fits %s",
        name,
        param.type.written
      )
    end
  end
  local first
  for _, param in ipairs(reading.fn.params) do
    first = first or param.default and param
    if first and not param.default then
      Problems.fail_check(
        "'%s' has a default, so '%s' after it needs one too",
        first.name,
        param.name
      )
    end
  end
end

---@type FunctionKey
return {
  words = "factory wrap status procedure",
  shape = "values",
  doc = "What a caller in C++ may leave out. As there, only the last parameters can have defaults.",
  example = '{ flags = "CU_STREAM_DEFAULT", priority = 0 }',
  read = read,
}
