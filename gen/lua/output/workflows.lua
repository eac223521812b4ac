-- The files with which a user's repository reviews and updates its layer on GitHub.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")

--- Ends the command if writing them would replace anything.
---@param root string
---@param source string OWNER/NAME@REVISION
---@return table<string, string> contents By path.
return function(root, source)
  local repository, revision = source:match("^(%w[%w-]*/[%w_][%w_.-]*)@(%w[%w_.-]*)$")
  if not repository then
    local message = "--workflows takes OWNER/NAME@REVISION: a repository that holds handlegen, "
      .. "and a full commit hash or a tag"
    Problems.exit_now("handlegen", nil, message)
  end
  local examples, wanted = host.embedded("examples/"), {}
  local values = { ["OWNER/NAME"] = repository, COMMIT = revision }
  for _, name in ipairs({ "pull-request.yml", "toolkit-update.yml" }) do
    local path = files.join(root, ".github/workflows/" .. name)
    wanted[path] = examples[name]:gsub('%f[%u][%u/]+%f["]', values)
  end
  for _, path in ipairs(list.keys(wanted)) do
    if host.kind(path) and files.normalize(files.read(path)) ~= wanted[path] then
      Problems.exit_now(path, nil, "this file exists, and init replaces nothing")
    end
  end
  local path = files.join(root, ".gitattributes")
  local present = host.kind(path) and files.read(path) or ""
  if not files.normalize(present):find(examples.gitattributes, 1, true) then
    wanted[path] = present .. (present:find("[^\n]$") and "\n" or "") .. examples.gitattributes
  end
  return wanted
end
