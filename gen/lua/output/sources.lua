-- The templates, and the hand-written files that are copied beside what they yield.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local text = require("util.text")

---@class Copy
---@field template string
---@field path string In the output.

local sources = {}

--- Where each folder of hand-written files goes. Only the first three have optional parts.
local DESTINATIONS = {
  runtime = "src/runtime/",
  fake = "tests/fake/",
  fixtures = "tests/fixtures/",
  include = "include/",
  tests = "tests/",
  python = "python/\1/",
  tools = "tools/",
}

--- The embedded templates, with those of `folder` laid over them.
---@param folder string?
---@return table<string, Template>
function sources.templates(folder)
  local templates = {}
  for name, contents in pairs(host.embedded("templates/")) do
    templates[name] = { path = "templates/" .. name, text = files.normalize(contents) }
  end
  if not folder then
    return templates
  end
  files.require_folder(folder, "templates")
  local found = files.walk(folder, function(_, name)
    return files.is_editor_litter(name) or name == "__pycache__"
  end)
  for _, name in ipairs(list.keys(found)) do
    local path = files.join(folder, name)
    if host.kind(path) == "file" then
      local is_copied = DESTINATIONS[name:match("^([^/]*)/")]
      if not name:find("^[%w_][%w_./-]*$") then
        Problems.exit_now(path, 1, "a template's name is letters, digits, '_', '-' and '.'")
      elseif not (templates[name] or is_copied or name:find("^parts/")) then
        Problems.exit_now(path, 1, "this overrides no template" .. text.suggest(name, templates))
      end
      templates[name] =
        { path = path, text = files.normalize(files.read(path)), is_override = true }
    end
  end
  return templates
end

--- The files to copy: all but those in a subfolder that no `runtime` declaration names.
---@param model Model
---@param templates table<string, Template>
---@return Copy[]
function sources.copies(model, templates)
  local wanted, available, copied_from =
    list.set(list.pluck(model.spec.by_word.runtime, "name")), {}, {}
  local copies = list.filter_map(list.keys(templates), function(name)
    local folder, rest = name:match("^([^/]*)/(.*)")
    if not DESTINATIONS[folder] then
      return nil
    end
    local part = rest:match("^([^/]*)/")
    available[part or ""] = true
    local path = DESTINATIONS[folder] .. rest:match("[^/]*$")
    if part and not wanted[part] then
      return nil
    elseif copied_from[path] then
      model.problems:add(
        templates[name].path,
        1,
        ("%s has the same file name"):format(copied_from[path])
      )
    end
    copied_from[path] = templates[name].path
    return { template = name, path = path }
  end)
  for _, declaration in ipairs(model.spec.by_word.runtime) do
    if not available[declaration.name] then
      local hint = text.suggest(declaration.name, available)
      model.problems:at(
        declaration,
        nil,
        "the templates have no runtime/%s folder%s",
        declaration.name,
        hint
      )
    end
  end
  return copies
end

--- The external functions that the copied C defines, and every name in the core's headers.
---@param copies Copy[]
---@param templates table<string, Template>
---@return table<string, boolean>
function sources.definitions(copies, templates)
  local defined = {}
  for _, copy in ipairs(copies) do
    if copy.path:sub(-2) == ".c" then
      for _, name in ipairs(host.scan_definitions(templates[copy.template].text)) do
        defined[name] = true
      end
    elseif copy.template:find("^runtime/[^/]*%.h$") or copy.template:find("^include/") then
      for name in templates[copy.template].text:gmatch("cuh_[%w_]+") do
        defined[name] = true
      end
    end
  end
  return defined
end

--- Refuses a spec that names a function nobody wrote, or takes a name that the runtime uses.
---@param model Model
---@param defined table<string, boolean>
function sources.check_definitions(model, defined)
  local function require_defined(declaration, key, name, folder)
    if name and not defined[name] then
      local hint = text.suggest(name, defined)
      model.problems:at(
        declaration,
        key,
        "no C file in the templates' %s/ defines '%s'%s",
        folder,
        name,
        hint
      )
    end
  end
  for _, declaration in ipairs(model.spec.by_word.step) do
    require_defined(declaration, nil, declaration.name, "runtime")
  end
  for _, fn in ipairs(model.functions) do
    require_defined(fn.declaration, "body", fn.body, "runtime")
    require_defined(fn.declaration, "cached", fn.settings.cached, "runtime")
    if defined["cuh_" .. fn.name] then
      model.problems:at(fn.declaration, nil, "the runtime already has cuh_%s", fn.name)
    end
    for _, round in ipairs(model.rounds[fn]) do
      for _, sample in ipairs(round.samples) do
        require_defined(fn.declaration, "samples", sample.fixture, "fixtures")
      end
    end
  end
  for name, declared in pairs(model.declared) do
    if declared.declaration and defined["cuh_" .. name] then
      model.problems:at(declared.declaration, nil, "the runtime already has cuh_%s", name)
    end
  end
  model.problems:exit_if_any()
end

return sources
