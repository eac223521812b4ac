---@type FunctionKey
return {
  words = "factory wrap",
  shape = "text",
  doc = "Why nothing is ever destroyed. The header repeats it.",
  example = '"It is part of its library."',
  excludes = { "release" },
}
