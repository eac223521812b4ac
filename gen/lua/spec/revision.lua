-- Reads files from a git revision, without checking it out.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local load = require("spec.load")

---@param ... string
---@return string? output
local function git(...)
  local process, why = host.start({ "git", "--literal-pathspecs", ... })
  if not process then
    Problems.exit_on_system_failure("cannot start " .. why)
  end
  local succeeded, output = host.finish(process --[[@as userdata]])
  return succeeded and output or nil
end

---@param revision string
---@return string tree
local function find_tree(revision)
  -- From here on only object names reach git, so a revision can never act as an option.
  local object = revision:sub(1, 1) ~= "-"
    and git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
  local name = object and object:match("^(%x+)\n$")
  local tree = name and git("rev-parse", "--verify", "--quiet", name .. "^{tree}")
  if not tree then
    Problems.exit_now(revision, nil, "this is neither a spec folder nor a git revision")
  end
  return (tostring(tree):gsub("\n", ""))
end

local revisions = {}

--- Nil where the revision has no such file.
---@param revision string
---@param path string
---@return string?
function revisions.file(revision, path)
  local object = (git("ls-tree", find_tree(revision), "--", path) or ""):match("^100%d+ blob (%x+)")
  return object and git("cat-file", "blob", object)
end

--- Nil where the revision has no such folder.
---@param revision string
---@param folder string
---@return Source[]?
function revisions.sources(revision, folder)
  local label, entries = revision .. ":" .. folder, {}
  local listing = git("ls-tree", "-z", "-l", find_tree(revision), "--", files.join(folder, ""))
  if not listing then
    Problems.exit_now(label, nil, "this folder is outside the repository")
  elseif listing == "" then
    return nil
  end
  for mode, object, size, path in tostring(listing):gmatch("(%d+) %a+ (%x+) +(%S+)\t([^\0]*)") do
    entries[path:match("[^/]*$")] = { mode = mode, object = object, size = tonumber(size) }
  end
  local names = list.filter(list.keys(entries), load.is_spec_file)
  load.check_file_count(label, #names)
  local total = 0
  return list.map(names, function(name)
    local entry, path = entries[name], files.join(label, name)
    if not entry.mode:find("^100") then
      Problems.exit_now(path, 1, "a spec file must be a regular file, not a link or a folder")
    end
    total = total + entry.size
    load.check_size(path, entry.size, total)
    local contents = git("cat-file", "blob", entry.object)
    if not contents then
      Problems.exit_on_system_failure("git cannot read " .. path)
    end
    return { name = name, path = path, text = contents }
  end)
end

return revisions
