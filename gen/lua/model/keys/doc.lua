---@type FunctionKey
return {
  words = "factory wrap ref constant accessor status procedure",
  shape = "text",
  doc = "One sentence for the header and the reference.",
  example = '"Creates a stream in a context."',
  required = true,
}
