-- The embedded templates, and a user's own that are laid over them.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local read_parts = require("spec.parts")
local text = require("util.text")

local templates = {}

--- A user's folder may add files to these, where any other file must replace one of ours.
local OPEN_FOLDERS = {
  "^runtime/",
  "^c/include/",
  "^cython/package/",
  "^tests/support/",
  "^tests/fake/",
  "^build/tools/",
  "^parts/",
  "^%l+/parts/",
}

--- A template that has changed since 0.3.0 names the release in which it last did, on a line of its own.
local REVISION = "()Template revision ([%d.]*%d)[^\n]*\n()"

--- Our own runtime parts lie in a folder for each layer, which is no part of a template's name.
---@param file string Relative to the folder of templates.
---@return string
local function without_layer(file)
  return (file:gsub("^runtime/[^/]+/", "runtime/"))
end

---@param path string
---@param contents string
---@return Template
local function template_from(path, contents)
  contents = files.normalize(contents)
  local at, revision, after = contents:match(REVISION)
  if revision then
    contents = (contents:sub(1, at):match("^.*\n") or "") .. contents:sub(after)
  end
  return { path = path, text = contents, revision = revision }
end

--- Our template that a user's file in the runtime would be confused with, as an old copy would.
---@param ours table<string, Template> By file.
---@param file string
---@return Template?
local function namesake(ours, file)
  local part, rest = file:match("^runtime/([^/]+)/(.+)$")
  local name = file:match("^runtime/.-([^/]+%.[ch])$")
  local joins_the_layer = not part or name == rest
  local found = list.find(list.keys(ours), function(other)
    return other:find("^runtime/")
      and (without_layer(other) == file or joins_the_layer and other:match("[^/]+$") == name)
  end)
  return ours[found]
end

--- A header that a user's file in one of our parts includes, and that nobody has.
---@param all table<string, Template>
---@param own table<string, boolean> The user's files.
---@param contents string
---@return string?
local function missing_header(all, own, contents)
  local headers = {}
  for name in pairs(list.merge(all, own)) do
    headers[name:match("([^/]+%.h)%.?i?n?$") or ""] = true
  end
  for header in contents:gmatch('\n%s*#include "([%w_]+%.h)"') do
    if not (headers[header] or header:find("^cu")) then
      return header
    end
  end
end

---@param all table<string, Template> By name.
---@param ours table<string, Template> By file.
---@param own table<string, boolean> The user's files.
---@param folder string
---@param file string
local function add_override(all, ours, own, folder, file)
  local path = files.join(folder, file)
  local theirs, original = template_from(path, files.read(path)), ours[file]
  local layer_and_part = file:match("^(runtime/[^/]+/[^/]+)/")
  local name = ours[("%s/part.lua"):format(layer_and_part)] and without_layer(file) or file
  local is_open = list.find(OPEN_FOLDERS, function(pattern)
    return name:find(pattern)
  end)
  local older = not original and namesake(ours, file)
  local is_in_our_part = all[("%s/part.lua"):format(file:match("^(runtime/[^/]+)/[^/]+$"))]
    and not own[file:gsub("[^/]+$", "part.lua")]
  local header = is_in_our_part and missing_header(all, own, "\n" .. theirs.text)
  local function refuse(message, ...)
    Problems.exit_now(path, 1, message:format(...))
  end
  if not file:find("^[%w_][%w_./-]*$") then
    refuse("a template's name is letters, digits, '_', '-' and '.'")
  elseif older then
    refuse(
      "this overrides no template; make your changes again in a copy of %s, under that name, or else rename this file",
      older.path
    )
  elseif header then
    refuse(
      "this overrides no template, and includes %s, which handlegen %s lacks; delete it, or make your changes again in a copy of the file that does its job now",
      header,
      host.version
    )
  elseif not (original or is_open) then
    refuse(
      "this overrides no template%s; delete it, or name it as the template that it replaces",
      text.suggest(file, ours)
    )
  elseif original and original.revision ~= theirs.revision then
    refuse(
      "%s has changed since this copy was made; make your changes again in a copy from handlegen %s",
      original.path,
      host.version
    )
  end
  all[name] = list.merge(
    theirs,
    { is_override = true, differs = not original or original.text ~= theirs.text }
  )
end

---@param folder string? The user's.
---@return table<string, Template>
function templates.load(folder)
  local all, ours = {}, {}
  for file, contents in pairs(host.embedded("templates/")) do
    ours[file] = template_from("templates/" .. file, contents)
    all[without_layer(file)] = ours[file]
  end
  if folder then
    files.require_folder(folder, "templates")
    local found = files.walk(folder, function(_, name)
      return files.is_editor_litter(name) or name == "__pycache__"
    end)
    for _, file in ipairs(list.keys(found)) do
      if host.kind(files.join(folder, file)) == "file" then
        add_override(all, ours, list.set(list.keys(found)), folder, file)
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
