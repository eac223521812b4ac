local Problems = require("util.problems")
local list = require("util.list")
local parts = require("model.parts")
local reserved = require("spec.reserved")

---@param reading Reading
local function read(reading)
  local model = reading.model
  parts.include(model, "spares")
  reading.fn.recycles = #list.pluck(model.functions, "recycles")
end

--- A spare stands in for a new resource, so each call must make the same thing, and nothing else.
---@param reading Reading
local function check(reading)
  local fn = reading.fn
  local life, context = fn.owned[1], fn.context and fn.context.value
  if not fn.recycles then
    return
  elseif not (life and life.entry.is_reusable and #fn.actions == 1 and #fn.releases == 1) then
    Problems.fail_check(
      "'recycles' needs one making call whose result the catalogue knows is safe to reuse, such as cuEventCreate"
    )
  end
  local is_uniform = #fn.params == 1
    and context == fn.params[1]
    and fn.params[1].type.declared == reading.model.roles.context
    and not fn.context.field
    and #list.pluck(fn.slots, "is_kept") == 1
  if not is_uniform then
    Problems.fail_check("with 'recycles', the one parameter must be the 'context', which is kept")
  end
  reserved.check_unused(fn.params, "spare")
  for _, argument in ipairs(fn.making.arguments) do
    if argument.literal and not list.set(life.entry.is_reusable.value)[argument.literal] then
      local message = "what is made with %s is not known to be safe to reuse; pass one of %s"
      Problems.fail_check(message, argument.text, table.concat(life.entry.is_reusable.value, ", "))
    end
  end
end

---@type FunctionKey
return {
  words = "factory",
  shape = "flag",
  doc = "The last release keeps the resource as a spare of its context, and the next call hands that out instead of making one. The catalogue allows this only where reuse is safe.",
  example = "true",
  needs = { "create" },
  excludes = { "borrowed", "no_release", "reuses", "empty_gives_empty", "optional" },
  can_fail = true,
  read = read,
  check = check,
  trait = function(fn)
    return fn.recycles and "recycles"
  end,
}
