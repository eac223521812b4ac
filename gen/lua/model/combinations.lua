-- Which keys of a function need, or rule out, which others.
local text = require("util.text")

---@type table<string, string[]> A key needs one of these.
local NEEDS = {
  before_release = { "release" },
  borrowed = { "create", "body" },
  cached = { "body" },
  calls = { "body" },
  green_create = { "context" },
  irreversible = { "context" },
  may_call = { "body" },
  prepare = { "create" },
  release_calls = { "body" },
  context = { "create", "call" },
  shares = { "body" },
  undo = { "context" },
}

---@type table<string, string[]>
local EXCLUDES = {
  body = text.words([[context prepare create green_create call release before_release stores reuses
    unregistered borrows_without]]),
  borrowed = text.words("release no_release keeps stores raw reuses context unregistered"),
  no_release = { "release", "release_calls" },
  undo = { "irreversible" },
}

local MAKER_RELEASE = { "release", "no_release", "borrowed", "release_calls" }

---@type table<string, string[][]> A word needs one key of each group.
local WORD_NEEDS = {
  factory = { { "create", "raw", "body" }, MAKER_RELEASE },
  wrap = { { "raw" }, { "release", "no_release", "release_calls" } },
  status = { { "call", "body" } },
  procedure = { { "body" } },
  constant = { { "raw" } },
}

---@param body table
---@param keys string[]
---@return boolean
local function has_any(body, keys)
  for _, key in ipairs(keys) do
    if body[key] then
      return true
    end
  end
  return false
end

---@param keys string[]
---@return string
local function either(keys)
  return "'" .. table.concat(keys, "' or '") .. "'"
end

---@param declaration Declaration
---@param problems Problems
return function(declaration, problems)
  local body = declaration.body
  for _, group in ipairs(WORD_NEEDS[declaration.word] or {}) do
    if not has_any(body, group) then
      problems:at(declaration, nil, "a %s needs %s", declaration.word, either(group))
    end
  end
  for key, value in pairs(body) do
    if value and NEEDS[key] and not has_any(body, NEEDS[key]) then
      problems:at(declaration, key, "'%s' needs %s", key, either(NEEDS[key]))
    end
    for _, other in ipairs(value and EXCLUDES[key] or {}) do
      if body[other] then
        problems:at(declaration, other, "'%s' cannot go with '%s'", other, key)
      end
    end
  end
end
