-- The files with which a user's repository reviews and updates its layer on GitHub.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local notice = require("output.notice")

--- Ends the command if writing them would replace anything.
---@param root string
---@param source string OWNER/NAME@REVISION
---@param lines string? The notice.
---@return table<string, string> contents By path.
return function(root, source, lines)
  if not source:find("^%w[%w-]*/[%w_][%w_.-]*@%w[%w_.-]*$") then
    local message = "--workflows takes OWNER/NAME@REVISION: a repository that holds handlegen, "
      .. "and a full commit hash or a tag"
    Problems.exit_now("handlegen", nil, message)
  end
  local examples, wanted = host.embedded("examples/"), {}
  -- GitHub reads workflows only at the top of a repository. Outside one, the project will be that.
  local top, folder = files.in_repository(root)
  if not top or folder == "." then
    top, folder = root, "."
  end
  local values = { ["OWNER/NAME@REVISION"] = source, FOLDER = folder:gsub('[\\"]', "\\%0") }
  for _, name in ipairs({ "pull-request.yml", "toolkit-update.yml" }) do
    local path = files.join(top, ".github/workflows/" .. name)
    local contents = examples[name]:gsub("%u[%u/@]+", values)
    if host.kind(path) and notice.without(files.normalize(files.read(path))) ~= contents then
      Problems.exit_now(path, nil, "this file exists, and init replaces nothing")
    end
    wanted[path] = notice.stamp(path, contents, lines)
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
    local contents = present .. (present:find("[^\n]$") and "\n" or "") .. examples.gitattributes
    wanted[path] = present == "" and notice.stamp(path, contents, lines) or contents
  end
  return wanted
end
