---@type FunctionKey
return {
  words = "factory wrap ref constant accessor status procedure",
  shape = "text",
  doc = "The library whose own handle layer has a function of this name and meaning. `explain` and the reference show it.",
  example = '"cuda.core"',
}
