local call_lists = require("model.call_lists")

local BESIDE = { undo = call_lists.KEYS.undo }

---@param reading Reading
---@param value string|table
local function read(reading, value)
  reading.scope.new_locals = reading.fn.locals
  reading.fn.actions = call_lists.read(reading, reading.scope, value, BESIDE)
  reading.scope.new_locals = nil
end

---@type FunctionKey
return {
  words = "status",
  shape = "calls",
  doc = "The calls that the function makes, in order. If one fails, the earlier ones are undone in reverse.",
  example = '"cuCtxGetDevice(device)"',
  keys = BESIDE,
  can_fail = true,
  is_basis = true,
  read = read,
}
