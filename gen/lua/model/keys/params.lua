local Problems = require("util.problems")
local handles = require("model.handles")
local types = require("model.types")

---@param reading Reading
local function read(reading)
  local fn = reading.fn
  local params = types.params(reading.model, fn.declaration)
  if not params then
    Problems.fail_check()
  end
  ---@cast params -nil
  fn.params = params
  for _, param in ipairs(fn.params) do
    reading.scope.values[param.name] = param
    if param.type.kind == "handle" then
      handles.require_valid(param.type)
    end
    if
      param.direction ~= "in"
      and param.type.kind ~= "plain"
      and not fn.declaration.settings.body
    then
      Problems.fail_check("only a 'body' can fill in '%s'", param.name)
    end
  end
end

---@type FunctionKey
return {
  words = "factory wrap ref accessor status procedure",
  shape = "codes",
  doc = "The parameters, each written as in C. An output starts with `out`, and a transaction that the function commits with `inout`.",
  example = '{ "ContextHandle h_context", "out int *device" }',
  is_basis = true,
  read = read,
}
