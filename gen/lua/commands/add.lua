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
local notice = require("output.notice")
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
      and as_shipped.source.text == notice.without(declaration.source.text)
    return not is_ours and type(declaration.settings) == "table"
  end)
  -- A spec that uses what it needs goes on doing so.
  local needed = spec.by_word.use[1] and shipped.families[home]
    or shipped:with_needs(wanted, own, true)
  local contents = families.files_of(needed)
  for _, source in ipairs(spec.sources) do
    if
      contents[source.name]
      and (notice.without(source.text) ~= contents[source.name] or source.name == home .. ".lua")
    then
      Problems.exit_now(source.path, nil, "this file is there already, and add replaces nothing")
    end
    contents[source.name] = nil
  end
  return contents, needed
end

--- A copy of a family gains a function through `use`, which leaves the rest of it as it is.
---@param spec Spec
---@param copy Source
---@param wanted Declaration
---@return table<string, string> contents By name.
local function copy_that_uses(spec, copy, wanted)
  local present = list.find(spec.declarations, function(declaration)
    return declaration.name == wanted.name
  end)
  if present then
    Problems.exit_now(present.source.path, present.line, wanted.name .. " is there already")
  end
  local saved = files.read(copy.path)
  local line = ('\n\nuse { "%s" }\n'):format(wanted.name):gsub("\n", saved:match("\r\n") or "\n")
  return { [copy.name] = saved:gsub("\r?\n$", "") .. line }
end

---@param options Options
---@param folder Folder The spec's, locked.
---@param name string Of a family or a function.
---@return string done
local function add(options, folder, name)
  local all_parts, problems = templates.parts(templates.load(options.templates)), Problems.new()
  local spec = build.spec(options.spec, all_parts, problems)
  local toolkit, layer = lock.require(spec, problems), spec.by_word.layer[1]
  problems:exit_if_any()
  if spec.format == 1 then
    Problems.exit_now(
      layer.source.path,
      layer.line,
      "the shipped families need a newer spec format than 1, so first move this spec to it (see CHANGELOG.md)"
    )
  end

  local shipped = Shipped.read(language.vocabulary, all_parts)
  local wanted = families.find(shipped, name)
  local home = Shipped.family_of(wanted[1]) .. ".lua"
  local copy = not shipped.families[name]
    and list.find(spec.sources, function(source)
      return source.name == home
    end)
  local contents, needed
  if copy then
    contents, needed =
      copy_that_uses(spec, copy, wanted[1]), shipped.families[Shipped.family_of(wanted[1])]
  else
    contents, needed = files_to_add(spec, shipped, wanted)
  end
  local names, old_lock = list.keys(contents), spec.by_word.lock[1].source.text
  local has_api = list.set(list.pluck(needed, "word")).api
  -- What is added may be more than an older handlegen can read, so the lock says so.
  local new_lock =
    lock.from_format_2(has_api and families.lock_for(old_lock, toolkit.apis, needed) or old_lock)
  contents[load.LOCK] = new_lock ~= old_lock and new_lock or nil
  -- A family that collides with the user's own declarations is refused before it is written.
  local model = build.from(options.spec, all_parts, load.with_files(spec, contents))

  -- The wanted family lands last, since a repeated run takes it for the sign that all is done.
  local others = list.filter(list.keys(contents), function(file)
    return file ~= home
  end)
  for _, file in ipairs(list.concat(others, { home })) do
    folder:stage(file, notice.stamp(file, contents[file], model.names.notice))
  end
  folder:commit()
  return copy and ("%s to %s"):format(name, home) or table.concat(names, ", ")
end

---@param options Options
---@return integer exit_code
return function(options)
  files.require_folder(options.spec, "spec")
  -- What is missing depends on what another `add` has written, so the lock comes before the reading.
  local added = Folder.with(options.spec, true, function(folder)
    return add(options, folder, options[1])
  end)
  terminal.say("%s: added %s. Next, run: handlegen generate", options.spec, added)
  return 0
end
