-- The keys of a function. Each has a file in keys/, which describes it and reads it.
local list = require("util.list")

--- A function while its keys are being read.
---@class Reading
---@field model Model
---@field fn Function
---@field scope Scope What its calls can name.

---@class FunctionKey: Key
---@field name string?
---@field words string The words that take it.
---@field needs string[]? It needs one of these keys.
---@field excludes string[]?
---@field can_fail boolean? It has no place in a function that gives its result directly.
---@field is_basis boolean? Later keys cannot be read once it has failed.
---@field read fun(reading: Reading, value: any)? Without this, the value becomes the function's field.
---@field check fun(reading: Reading)? Runs once all else is known of the function.
---@field trait (fun(fn: Function): string|false|nil)? How `explain` and `diff` show it.

--- In the order in which they are read.
local NAMES = {
  "doc",
  "origin",
  "returns",
  "params",
  "optional",
  "defaults",
  "empty_gives_empty",
  "field",
  "create",
  "call",
  "context",
  "raw",
  "body",
  "keeps",
  "stores",
  "release",
  "release_context",
  "no_release",
  "borrowed",
  "unregistered",
  "reuses",
  "borrows_without",
  "irreversible",
  "recycles",
  "ends",
  "tests",
}

---@type FunctionKey[]
return list.map(NAMES, function(name)
  local key = require("model.keys." .. name)
  key.name = name
  return key
end)
