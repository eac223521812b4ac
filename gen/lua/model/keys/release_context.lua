local Problems = require("util.problems")
local calls = require("model.calls")
local handles = require("model.handles")
local slots = require("model.slots")

---@param reading Reading
---@param written string
local function read(reading, written)
  local context = calls.argument(reading.model, slots.release_scope(reading.fn), written)
  local type = context.type
  if
    context.operator
    or not (handles.is_context(type) or type and type.kind == "deallocation_stream")
  then
    Problems.fail_check("'%s' is neither a context nor a deallocation stream", written)
  end
  reading.fn.release_context = context
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "code",
  doc = "The context that the release runs in, or the deallocation stream whose context that is.",
  example = '"h_context"',
  read = read,
}
