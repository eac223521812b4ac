-- The embedded templates, and a user's own that are laid over them.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local read_parts = require("spec.parts")
local released = require("spec.released.templates_0_1_0")
local released_0_2_0 = require("spec.released.templates_0_2_0")
local terminal = require("util.terminal")
local text = require("util.text")

local templates = {}

--- A user's folder may add files to these, where any other file must replace one of ours.
local OPEN_FOLDERS = {
  "^runtime/[^/]+/",
  "^c/include/",
  "^cython/package/",
  "^tests/support/",
  "^tests/fake/",
  "^build/tools/",
  "^parts/",
  "^%l+/parts/",
}

--- The name in release 0.2.0 of a file that release 0.1.0 would have read under `name`.
---@param name string
---@return string
local function name_in_0_2_0(name)
  if released.files[name] then
    return released.files[name][1]
  end
  for _, rule in ipairs(released.folders) do
    if name:find(rule[1]) then
      return (name:gsub(rule[1], rule[2]))
    end
  end
  return name
end

---@param name string
---@return string
local function current_name(name)
  local later = name_in_0_2_0(name)
  return released_0_2_0.moved[later] or later
end

---@param contents string
---@return string
local function with_current_names(contents)
  for _, rule in ipairs(released.identifiers) do
    contents = contents:gsub(rule[1], rule[2])
  end
  return (
    contents:gsub("(%%%s*include%s+)(%S+)", function(directive, name)
      return directive .. current_name(name)
    end)
  )
end

---@param all table<string, Template>
---@param name string Relative to the user's folder.
---@param path string
local function add_override(all, name, path)
  local contents, current, as_released =
    files.normalize(files.read(path)), current_name(name), released.files[name]
  local checksum = text.checksum(contents)
  local is_open = list.find(OPEN_FOLDERS, function(pattern)
    return current:find(pattern)
  end)
  if not name:find("^[%w_][%w_./-]*$") then
    Problems.exit_now(path, 1, "a template's name is letters, digits, '_', '-' and '.'")
  elseif checksum == (as_released or {})[2] or checksum == released_0_2_0.checksums[name] then
    return -- An unchanged copy asks for nothing, and would only hold back that file's fixes.
  elseif not (all[current] or is_open) then
    Problems.exit_now(
      path,
      1,
      "this overrides no template" .. text.suggest(name, list.merge(all, released.files))
    )
  elseif current ~= name and all[current] and all[current].is_override then
    Problems.exit_now(path, 1, ("%s overrides the same template"):format(all[current].path))
  elseif
    current ~= name
    and as_released
    and all[current]
    and text.checksum(all[current].text) ~= as_released[2]
  then
    local message =
      "this overrides templates/%s, which has changed since release 0.1.0; take over the changes, and rename the file to match"
    terminal.diagnose("warning", { file = path, line = 1, message = message:format(current) })
  end
  contents = with_current_names(contents)
  local differs = not all[current] or all[current].text ~= contents
  all[current] = { path = path, text = contents, is_override = true, differs = differs }
end

---@param folder string? The user's.
---@return table<string, Template>
function templates.load(folder)
  local all = {}
  for name, contents in pairs(host.embedded("templates/")) do
    all[name] = { path = "templates/" .. name, text = files.normalize(contents) }
  end
  if folder then
    files.require_folder(folder, "templates")
    local found = files.walk(folder, function(_, name)
      return files.is_editor_litter(name) or name == "__pycache__"
    end)
    for _, name in ipairs(list.keys(found)) do
      if host.kind(files.join(folder, name)) == "file" then
        add_override(all, name, files.join(folder, name))
      end
    end
  end
  return all
end

--- The runtime's parts, which are the folders under runtime/.
---@param all table<string, Template>
---@return table<string, Part>
function templates.parts(all)
  local manifests = {}
  for name in pairs(all) do
    local part = name:match("^runtime/([^/]+)/")
    if part then
      local manifest = all[("runtime/%s/part.lua"):format(part)]
      manifests[part] = manifest
          and { name = "part.lua", path = manifest.path, text = manifest.text }
        or false
    end
  end
  return read_parts(manifests)
end

return templates
