-- Reading files and folders.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")

local files = {}

local ENOENT, ENOTDIR = 2, 20

---@param folder string
---@param name string
---@return string
function files.join(folder, name)
  return folder:sub(-1) == "/" and folder .. name or folder .. "/" .. name
end

--- Backups, lock files and swap files.
---@param name string
---@return boolean
function files.is_editor_litter(name)
  return (name:find("^[.#~]") or name:find("~$") or name:find("%.bak$") or name:find("%.orig$"))
    ~= nil
end

--- Reads at most one byte more than `limit`.
---@param path string
---@param limit integer?
---@return string
function files.read(path, limit)
  local contents, why = host.read(path, limit and limit + 1 or math.maxinteger)
  if not contents then
    Problems.exit_on_system_failure("cannot read " .. why)
  end
  return contents --[[@as string]]
end

--- The same text, however an editor or a checkout saved it.
---@param contents string
---@return string
function files.normalize(contents)
  if contents:sub(1, 3) == "\xef\xbb\xbf" then
    contents = contents:sub(4)
  end
  return contents:find("\r", 1, true) and (contents:gsub("\r\n?", "\n")) or contents
end

---@param folder string
---@return table<string, FileKind>
function files.list(folder)
  local entries, why = host.list(folder)
  if not entries then
    Problems.exit_on_system_failure("cannot read " .. why)
  end
  return entries --[[@as table]]
end

--- Refuses a folder that is not there. `role` says what it was wanted for.
---@param folder string
---@param role string
function files.require_folder(folder, role)
  local kind, why, code = host.kind(folder)
  if not kind and code ~= ENOENT and code ~= ENOTDIR then
    Problems.exit_on_system_failure("cannot read " .. why)
  elseif kind ~= "folder" then
    Problems.exit_now(folder, nil, ("the %s folder does not exist"):format(role))
  end
end

--- Everything below `root` by relative path, folders too, without following links.
---@param root string
---@param skip fun(path: string, name: string): boolean
---@return table<string, FileKind>
function files.walk(root, skip)
  local found, pending = {}, { "" }
  while #pending > 0 do
    local prefix = table.remove(pending)
    local entries = files.list(files.join(root, prefix))
    for _, name in ipairs(list.keys(entries)) do
      local path = prefix .. name
      if not skip(path, name) then
        found[path] = entries[name]
        if entries[name] == "folder" then
          pending[#pending + 1] = path .. "/"
        end
      end
    end
  end
  return found
end

--- Where a path lies in its git repository. It need not exist.
---@param path string
---@return string? root Nil outside a repository.
---@return string path As seen from there.
function files.in_repository(path)
  local existing, rest = path, ""
  while not host.kind(existing) do
    local above, name = existing:match("^(.*/)([^/]+)/*$")
    existing, rest = above or ".", "/" .. (name or existing:gsub("/+$", "")) .. rest
  end
  local absolute = host.real_path(existing) .. rest
  local root = absolute
  while root ~= "" and not host.kind(root .. "/.git") do
    root = root:match("^(.*)/")
  end
  if root == "" then
    return nil, path
  end
  return root, root == absolute and "." or absolute:sub(#root + 2)
end

---@return string
function files.make_temporary_folder()
  local above = os.getenv("TMPDIR") or ""
  local folder, why =
    host.make_temporary_folder((above ~= "" and above or "/tmp") .. "/handlegen-XXXXXX")
  if not folder then
    Problems.exit_on_system_failure(why)
  end
  return host.real_path(folder or "")
end

--- Removes a folder that holds no other.
---@param folder string
function files.remove_flat_folder(folder)
  for name in pairs(host.list(folder) or {}) do
    os.remove(folder .. "/" .. name)
  end
  os.remove(folder)
end

return files
