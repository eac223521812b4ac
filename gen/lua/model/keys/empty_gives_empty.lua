---@type FunctionKey
return {
  words = "factory wrap ref",
  shape = "flag",
  doc = "A null or empty input is no error: the function succeeds with an empty handle.",
  example = "true",
  trait = function(fn)
    return fn.empty_gives_empty and "empty gives empty"
  end,
}
