---@type FunctionKey
return {
  words = "factory",
  shape = "flag",
  doc = "The result owns nothing and keeps nothing alive, like the result of a `ref`.",
  example = "true",
  needs = { "create", "body" },
  excludes = {
    "release",
    "no_release",
    "keeps",
    "stores",
    "raw",
    "reuses",
    "context",
    "unregistered",
  },
  trait = function(fn)
    return fn.borrowed and "borrowed"
  end,
}
