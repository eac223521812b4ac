-- Changes files in one folder, so that a failure or a kill leaves none half written.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")

---@class Folder
---@field path string
---@field descriptor integer
---@field staged string[]
local Folder = {}
Folder.__index = Folder

Folder.STAGING_SUFFIX = ".handlegen-tmp"

--- The folders that this run has locked. Locking one again would wait for ever.
---@type table<string, integer?>
local held = {}

---@param path string
---@return string
local function staging_path(path)
  return (path:gsub("[^/]+$", ".%0" .. Folder.STAGING_SUFFIX))
end

--- Makes a folder and those above it.
---@param path string
function Folder.make(path)
  for stop in (path .. "/"):gmatch("[^/]()/") do
    local above = path:sub(1, stop - 1)
    local made, why = host.make_folder(above)
    if not made and host.kind(above) ~= "folder" then
      Problems.exit_on_system_failure(("cannot make %s: %s"):format(above, why))
    end
  end
end

--- Runs `work` once no other run is writing there. What it stages and does not commit is removed.
---@param path string
---@param to_write boolean
---@param work fun(folder: Folder): any
---@return any result Of `work`.
function Folder.with(path, to_write, work)
  local real_path = host.real_path(path)
  local outer = held[real_path]
  ---@type integer?, string?
  local descriptor, why = outer, nil
  if not outer then
    descriptor, why = host.open_folder(path, to_write)
  end
  if not descriptor then
    Problems.exit_on_system_failure(("cannot open %s: %s"):format(path, why))
  end
  ---@cast descriptor -nil
  local folder = setmetatable({ path = path, descriptor = descriptor, staged = {} }, Folder)
  held[real_path] = descriptor
  local finished, result = pcall(work, folder)
  held[real_path] = outer
  for _, staged in ipairs(folder.staged) do
    host.remove(descriptor, staging_path(staged))
  end
  if not outer then
    host.close_folder(descriptor)
  end
  if not finished then
    error(result, 0)
  end
  return result
end

---@private
---@param action string
---@param path string
---@param done boolean?
---@param why string
function Folder:check(action, path, done, why)
  if not done then
    Problems.exit_on_system_failure(
      ("cannot %s %s: %s"):format(action, files.join(self.path, path), why)
    )
  end
end

--- Writes the new contents beside the file, under a hidden name.
---@param path string
---@param contents string
function Folder:stage(path, contents)
  table.insert(self.staged, path)
  host.remove(self.descriptor, staging_path(path)) -- A run that was killed may have left one.
  self:check("write", path, host.create_file(self.descriptor, staging_path(path), contents))
end

--- Puts each staged file in place, in order.
function Folder:commit()
  for _, path in ipairs(self.staged) do
    self:check(
      "replace",
      path,
      host.rename_file(self.descriptor, staging_path(path), path:match("[^/]+$"))
    )
  end
  self.staged = {}
end

--- Removes a file, and the folders that this leaves empty.
---@param path string
function Folder:remove(path)
  self:check("remove", path, host.remove(self.descriptor, path))
  local above = path:match("^(.*)/")
  while above and host.remove(self.descriptor, above, true) do
    above = above:match("^(.*)/")
  end
end

--- Replaces one file, unless it has these contents already.
---@param path string
---@param contents string
function Folder.write_file(path, contents)
  local parent, name = path:match("^(.*/)([^/]*)$")
  if host.kind(path) == "file" and files.normalize(files.read(path)) == contents then
    return
  end
  Folder.make(parent or ".")
  Folder.with(parent or ".", true, function(folder)
    folder:stage(name or path, contents)
    folder:commit()
  end)
end

return Folder
