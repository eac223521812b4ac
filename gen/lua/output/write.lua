-- Compares the rendered files with the output folder, and brings it up to date.
local Folder = require("output.folder")
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local notice = require("output.notice")
local render = require("output.render")

---@class Change
---@field path string
---@field old string? Nil for a missing file.
---@field new string? Nil for a leftover one.

---@class Comparison
---@field changes Change[]
---@field foreign_files string[] Files that the generator did not write, and so never removes.
---@field abandoned string[] Staged by a run that was killed.
---@field total integer

local write = {}

--- Lists what the generator wrote, so that it can tell its own leftovers from a user's files.
local MANIFEST = ".handlegen-files"
write.MANIFEST = MANIFEST
local READ_LIMIT = 32 * 1024 * 1024

---@param outputs table<string, string> Gains the list of its own paths.
---@param model Model
---@return table<string, string>
function write.add_manifest(outputs, model)
  outputs[MANIFEST] = ("%s# %s: the files that it may replace or delete.\n%s\n"):format(
    notice.comment(MANIFEST, model.names.notice),
    render.MARK,
    table.concat(list.keys(outputs), "\n")
  )
  return outputs
end

---@param path string
---@param name string
---@return boolean
local function is_ignored(path, name)
  local is_ours = path == MANIFEST
    or path == ".gitignore"
    or path == ".handlegen-record"
    or name:sub(-#Folder.STAGING_SUFFIX) == Folder.STAGING_SUFFIX
  return path == "build"
    or name == "__pycache__"
    or name:find("%.egg%-info$") ~= nil
    or files.is_editor_litter(name) and not is_ours
end

--- Refuses a link, or anything else, that stands where a file or one of its folders must go.
---@param root string
---@param present table<string, FileKind>
---@param paths string[]
---@param problems Problems
local function check_obstacles(root, present, paths, problems)
  local wanted = {}
  for _, path in ipairs(paths) do
    wanted[path] = "file"
    for stop in path:gmatch("()/") do
      wanted[path:sub(1, stop - 1)] = "folder"
    end
  end
  for _, path in ipairs(list.keys(wanted)) do
    if present[path] and present[path] ~= wanted[path] then
      local found = present[path] == "other" and "special file" or present[path]
      problems:add(
        files.join(root, path),
        nil,
        ("this is a %s, and the output needs a %s here"):format(found, wanted[path])
      )
    end
  end
  problems:exit_if_any()
end

---@param root string
---@param outputs table<string, string> With the manifest.
---@param to_write boolean
---@return Comparison
local function compare(root, outputs, to_write)
  local present = host.kind(root) and files.walk(root, is_ignored) or {}
  local paths, problems = list.keys(outputs), Problems.new()
  check_obstacles(root, present, paths, problems)
  local function read(path)
    return present[path] == "file"
        and files.normalize(files.read(files.join(root, path), READ_LIMIT))
      or nil
  end
  local listed = {}
  for path in (read(MANIFEST) or ""):gmatch("[^\n]+") do
    listed[path] = true
  end

  ---@type Comparison
  local result = { changes = {}, foreign_files = {}, abandoned = {}, total = #paths }
  for _, path in ipairs(paths) do
    local old = read(path)
    if old ~= outputs[path] then
      table.insert(result.changes, { path = path, old = old, new = outputs[path] })
      if to_write and old and old ~= "" and not (listed[path] or render.has_banner(old)) then
        problems:add(
          files.join(root, path),
          nil,
          "handlegen did not write this file, and will not replace it"
        )
      end
    end
  end
  problems:exit_if_any()
  for _, path in ipairs(list.keys(present)) do
    if path:sub(-#Folder.STAGING_SUFFIX) == Folder.STAGING_SUFFIX then
      result.abandoned[#result.abandoned + 1] = present[path] ~= "folder" and path or nil
    elseif not outputs[path] and present[path] ~= "folder" then
      -- The manifest alone is not trusted, since a pull request can list anything in it.
      local old = listed[path] and read(path)
      if old and render.has_banner(old) then
        table.insert(result.changes, { path = path, old = old })
      else
        table.insert(result.foreign_files, path)
      end
    end
  end
  return result
end

---@param root string
local function refuse_non_folder(root)
  if (host.kind(root) or "folder") ~= "folder" then
    Problems.exit_now(root, nil, "the output must be a folder")
  end
end

--- Writes nothing. What git ignores is never stale, since no commit has it.
---@param root string
---@param outputs table<string, string>
---@param git_ignores fun(path: string): boolean
---@return Comparison
function write.compare(root, outputs, git_ignores)
  refuse_non_folder(root)
  local function look()
    return compare(root, outputs, false)
  end
  local result = host.kind(root) and Folder.with(root, false, look) or look()
  result.changes = list.filter(result.changes, function(change)
    return not git_ignores(change.path)
  end)
  result.foreign_files = list.filter(result.foreign_files, function(path)
    return not git_ignores(path)
  end)
  return result
end

---@param folder Folder
---@param result Comparison
---@param before_commit fun()?
local function carry_out(folder, result, before_commit)
  for _, path in ipairs(result.abandoned) do
    folder:remove(path)
  end
  for _, change in ipairs(result.changes) do
    if change.new then
      folder:stage(change.path, change.new)
    end
  end
  if before_commit then
    before_commit()
  end
  -- Leftovers go while the old manifest still lists them; the new one sorts, and so lands, first.
  for _, change in ipairs(result.changes) do
    if not change.new then
      folder:remove(change.path)
    end
  end
  folder:commit()
end

--- Unchanged files are left untouched, so that a build skips what depends on them.
---@param root string
---@param outputs table<string, string>
---@param before_commit fun()? Runs once everything is staged, so that its failure changes nothing.
---@return Comparison
function write.apply(root, outputs, before_commit)
  refuse_non_folder(root)
  Folder.make(root)
  return Folder.with(root, true, function(folder)
    local result = compare(root, outputs, true)
    carry_out(folder, result, before_commit)
    return result
  end)
end

--- One line on what `apply` did.
---@param root string
---@param result Comparison
---@return string
function write.summary(root, result)
  local removed = #list.filter(result.changes, function(change)
    return not change.new
  end)
  local written = #result.changes - removed
  return ("%s: %d written, %d removed, %d unchanged"):format(
    root,
    written,
    removed,
    result.total - written
  )
end

return write
