local calls = require("model.calls")

---@param reading Reading
---@param names string[]
local function read(reading, names)
  for _, name in ipairs(names) do
    calls.lookup(reading.scope, name).optional = true
  end
end

---@type FunctionKey
return {
  words = "factory wrap status procedure",
  shape = "names",
  doc = "The parameters that may be null or empty. Any other null pointer or empty handle makes the call fail.",
  example = '{ "h_stream" }',
  read = read,
}
