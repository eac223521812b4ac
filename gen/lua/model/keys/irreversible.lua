---@type FunctionKey
return {
  words = "status",
  shape = "flag",
  doc = "The call cannot be undone. If only the restoration of the context fails, the function still gives success, and the failure is in `restore_status`.",
  example = "true",
  needs = { "context" },
  trait = function(fn)
    return fn.irreversible and "irreversible"
  end,
}
