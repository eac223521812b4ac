---@type FunctionKey
return {
  words = "factory wrap",
  shape = "flag",
  doc = "The new handle stays out of its type's registry, so no `ref` finds it. That suits a raw value that is not unique, such as a default stream.",
  example = "true",
  trait = function(fn)
    return fn.unregistered and "unregistered"
  end,
}
