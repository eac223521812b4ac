-- The files with which a user's repository reviews and updates its layer on GitHub.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")

--- GitHub reads workflows only at the top of a repository. Outside one, the project will be that.
---@param project string It may not exist yet.
---@return string root
---@return string project As seen from there.
local function find_repository(project)
  local existing, rest = project, ""
  while not host.kind(existing) do
    local above, name = existing:match("^(.*/)([^/]+)/*$")
    existing, rest = above or ".", "/" .. (name or existing:gsub("/+$", "")) .. rest
  end
  local path = host.real_path(existing) .. rest
  local root = path
  while root ~= "" and not host.kind(root .. "/.git") do
    root = root:match("^(.*)/")
  end
  if root == "" or root == path then
    return project, "."
  end
  return root, path:sub(#root + 2)
end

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
  local top, folder = find_repository(root)
  local values =
    { ["OWNER/NAME"] = repository, COMMIT = revision, FOLDER = folder:gsub('[\\"]', "\\%0") }
  for _, name in ipairs({ "pull-request.yml", "toolkit-update.yml" }) do
    local path = files.join(top, ".github/workflows/" .. name)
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
    if (host.list(root) or {})[".gitattributes"] == "link" then
      Problems.exit_now(
        path,
        nil,
        "this is a link, which git does not follow and init does not replace; make it a file"
      )
    end
    wanted[path] = present .. (present:find("[^\n]$") and "\n" or "") .. examples.gitattributes
  end
  return wanted
end
