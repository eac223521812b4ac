local Problems = require("util.problems")
local calls = require("model.calls")

---@param reading Reading
---@param name string
local function read(reading, name)
  local fn, owner = reading.fn, calls.lookup(reading.scope, name)
  if owner.type.kind ~= "host" or not fn.declaration.settings.raw or #fn.actions > 0 then
    Problems.fail_check("'borrows_without' needs a host object, and a 'raw' with no 'create'")
  end
  fn.borrows_without, owner.optional = owner, true
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "name",
  doc = "If this host object is null, or the embedding program has ended, there is no owner to keep. The function then gives a borrowed handle, as a `ref` would.",
  example = '"owner"',
  can_fail = true,
  read = read,
  trait = function(fn)
    return fn.borrows_without and "borrows without " .. fn.borrows_without.name
  end,
}
