local calls = require("model.calls")
local list = require("util.list")
local slots = require("model.slots")

---@param reading Reading
---@param kept table<string|integer, string>
local function read(reading, kept)
  local model, fn = reading.model, reading.fn
  for _, name in ipairs(list.keys(kept)) do
    slots.keep(
      model,
      fn,
      calls.argument(model, reading.scope, kept[name]),
      slots.field_named(fn, name)
    )
  end
  for _, name in ipairs(kept) do
    slots.keep(model, fn, calls.argument(model, reading.scope, name))
  end
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "keeps",
  doc = "What the handle keeps alive until its last release. A bare name is kept out of sight, and `field = name` is kept in a field that an accessor can read.",
  example = '{ "h_pool", stream = "h_stream" }',
  can_fail = true,
  read = read,
}
