local words = require("spec.words")

local KEYS = {
  samples = words.optional(
    "values",
    "The arguments that the tests pass, where the defaults will not do. Each is a literal, the name of a function that gives the handle, or a hand-written fixture.",
    '{ flags = "CU_STREAM_NON_BLOCKING" }'
  ),
  also_with = words.optional(
    "values",
    "Other arguments, for a second round of the same tests.",
    '{ h_stream = "get_legacy_stream" }'
  ),
  arrange = words.optional(
    "name",
    "A fixture with no parameters that runs just before the call, to give it something to do.",
    '"fixture_queue_work"'
  ),
  effect = words.optional(
    "name",
    "A fixture that takes the function's parameters after a call, and tells whether the call did its job.",
    '"fixture_work_ran"'
  ),
  reports = words.optional("flag", "A call of this function makes one report.", "true"),
}

---@type FunctionKey
return {
  words = "factory wrap status procedure",
  shape = "table",
  doc = "What only the generated tests need to know.",
  example = '{ samples = { flags = "CU_STREAM_NON_BLOCKING" } }',
  keys = KEYS,
}
