-- The embedded templates, and a user's own that are laid over them.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local read_parts = require("spec.parts")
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

--- A release's templates, of which a user's folder may still hold copies.
---@class TemplateRelease
---@field version string
---@field checksums table<string, integer> Of each file's text, by its name in that release.
---@field next_name fun(name: string): string A file's name in the release after it.

--- Oldest first.
---@type TemplateRelease[]
local RELEASES =
  { require("spec.released.templates_0_1_0"), require("spec.released.templates_0_2_0") }

---@param name string
---@return string
local function current_name(name)
  for _, release in ipairs(RELEASES) do
    name = release.next_name(name)
  end
  return name
end

---@param contents string
---@return string
local function with_current_names(contents)
  for _, rule in ipairs(require("spec.released.templates_0_1_0").identifiers) do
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
  local contents, current = files.normalize(files.read(path)), current_name(name)
  local checksum = text.checksum(contents)
  local having_it = list.filter(RELEASES, function(release)
    return release.checksums[name]
  end)
  local is_unchanged = list.find(having_it, function(release)
    return release.checksums[name] == checksum
  end)
  local is_open = list.find(OPEN_FOLDERS, function(pattern)
    return current:find(pattern)
  end)
  if not name:find("^[%w_][%w_./-]*$") then
    Problems.exit_now(path, 1, "a template's name is letters, digits, '_', '-' and '.'")
  elseif is_unchanged then
    return -- An unchanged copy asks for nothing, and would only hold back that file's fixes.
  elseif not (all[current] or is_open) then
    Problems.exit_now(
      path,
      1,
      "this overrides no template" .. text.suggest(name, list.merge(all, RELEASES[1].checksums))
    )
  elseif current ~= name and all[current] and all[current].is_override then
    Problems.exit_now(path, 1, ("%s overrides the same template"):format(all[current].path))
  end
  -- Only a name that has gone shows which release a copy is from.
  local source = current ~= name and all[current] and having_it[#having_it]
  if source and text.checksum(all[current].text) ~= source.checksums[name] then
    local message =
      "this overrides templates/%s, which has changed since release %s; take over the changes, and rename the file to match"
    terminal.diagnose(
      "warning",
      { file = path, line = 1, message = message:format(current, source.version) }
    )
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
