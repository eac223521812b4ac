-- handlegen add
local Folder = require("output.folder")
local Problems = require("util.problems")
local Shipped = require("spec.shipped")
local build = require("model.build")
local families = require("commands.families")
local files = require("util.files")
local language = require("model.language")
local list = require("util.list")
local load = require("spec.load")
local lock = require("toolkit.lock")
local templates = require("output.templates")
local terminal = require("util.terminal")

--- The files that the family needs and the spec lacks. A copy that is as shipped counts as ours, so
--- that a run which was killed halfway can be repeated.
---@param spec Spec
---@param shipped Shipped
---@param wanted Declaration[]
---@return table<string, string> contents By name.
---@return Declaration[]
local function files_to_add(spec, shipped, wanted)
  local home = Shipped.family_of(wanted[1])
  local own = list.filter(spec.declarations, function(declaration)
    local as_shipped = (shipped.families[Shipped.family_of(declaration)] or {})[1]
    local is_ours = not declaration.source.is_shipped
      and as_shipped
      and as_shipped.source.text == declaration.source.text
    return not is_ours and type(declaration.settings) == "table"
  end)
  -- A spec that uses what it needs goes on doing so.
  local needed = spec.by_word.use[1] and shipped.families[home]
    or shipped:with_needs(wanted, own, true)
  local contents = families.files_of(needed)
  for _, source in ipairs(spec.sources) do
    if
      contents[source.name]
      and (source.text ~= contents[source.name] or source.name == home .. ".lua")
    then
      Problems.exit_now(source.path, nil, "this file is there already, and add replaces nothing")
    end
    contents[source.name] = nil
  end
  return contents, needed
end

---@param options Options
---@param folder Folder The spec's, locked.
---@return string[] added
local function add(options, folder)
  local all_parts, problems = templates.parts(templates.load(options.templates)), Problems.new()
  local spec = build.spec(options.spec, all_parts, problems)
  local toolkit, layer = lock.require(spec, problems), spec.by_word.layer[1]
  problems:exit_if_any()
  if spec.format == 1 then
    Problems.exit_now(
      layer.source.path,
      layer.line,
      "the shipped families are in spec format 2, so first move this spec to it (see spec.md)"
    )
  end

  local shipped = Shipped.read(language.vocabulary, all_parts)
  local wanted = families.find(shipped, options[1])
  local contents, needed = files_to_add(spec, shipped, wanted)
  local names, sources, new_lock = list.keys(contents), load.folder(options.spec), nil
  for _, source in ipairs(sources) do
    if source.name == load.LOCK and list.set(list.pluck(needed, "word")).api then
      new_lock = families.lock_for(files.normalize(source.text), toolkit.apis, needed)
      source.text = new_lock
    end
  end
  for _, name in ipairs(names) do
    table.insert(
      sources,
      { name = name, path = files.join(options.spec, name), text = contents[name] }
    )
  end
  -- A family that collides with the user's own declarations is refused before it is written.
  build.from(options.spec, all_parts, sources)

  -- The wanted family lands last, since a repeated run takes it for the sign that all is done.
  local last = Shipped.family_of(wanted[1]) .. ".lua"
  if new_lock then
    folder:stage(load.LOCK, new_lock)
  end
  for _, name in ipairs(names) do
    if name ~= last then
      folder:stage(name, contents[name])
    end
  end
  folder:stage(last, contents[last])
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
