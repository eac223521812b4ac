-- handlegen add
local Folder = require("output.folder")
local Problems = require("util.problems")
local build = require("model.build")
local families = require("spec.families")
local files = require("util.files")
local language = require("model.language")
local list = require("util.list")
local load = require("spec.load")
local templates = require("output.templates")
local terminal = require("util.terminal")

---@param spec Spec
---@return table<string, boolean>
local function names_in(spec)
  local names = {}
  for _, declarations in pairs(spec.by_word) do
    for _, declaration in ipairs(declarations) do
      list.extend(names, families.names_given_by(declaration))
    end
  end
  return list.set(names)
end

---@param options Options
---@param folder Folder The spec's, locked.
---@return string[] added
local function add(options, folder)
  local all_parts = templates.parts(templates.load(options.templates))
  local spec = build.from(options.spec, all_parts).spec
  local layer = spec.by_word.layer[1]
  if spec.format == 1 then
    Problems.exit_now(
      layer.source.path,
      layer.line,
      "the shipped families are in spec format 2, so first move this spec to it (see spec.md)"
    )
  end

  local shipped, existing = families.shipped_files(), files.list(options.spec)
  local names = families.with_needs({ options[1] }, names_in(spec), language.vocabulary, all_parts)
  local sources = load.folder(options.spec)
  for _, name in ipairs(names) do
    local path = files.join(options.spec, name)
    if existing[name] then
      Problems.exit_now(path, nil, "this file is there already, and add replaces nothing")
    end
    table.insert(sources, { name = name, path = path, text = shipped[name] })
  end
  -- A family that collides with the user's own declarations is refused before it is written.
  build.from(options.spec, all_parts, sources)

  for _, name in ipairs(names) do
    folder:stage(name, shipped[name])
  end
  folder:commit()
  return names
end

---@param options Options
---@return integer exit_code
return function(options)
  files.require_folder(options.spec, "spec")
  -- What is missing depends on what another `add` has written, so the lock comes before the reading.
  local names = Folder.with(options.spec, true, function(folder)
    return add(options, folder)
  end)
  terminal.say(
    "%s: added %s. Next, run: handlegen generate",
    options.spec,
    table.concat(names, ", ")
  )
  return 0
end
