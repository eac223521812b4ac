-- handlegen init
local Folder = require("output.folder")
local Problems = require("util.problems")
local Shipped = require("spec.shipped")
local build = require("model.build")
local families = require("commands.families")
local files = require("util.files")
local host = require("host")
local language = require("model.language")
local list = require("util.list")
local load = require("spec.load")
local templates = require("output.templates")
local terminal = require("util.terminal")
local text = require("util.text")
local workflows = require("output.workflows")

local LEAN_LAYER = [[
layer {
  format = 3,
  layout = "lean",
}
]]

---@param names string[]
---@return string
local function use_of(names)
  local comment =
    "\n-- What this layer takes from handlegen. 'handlegen add FAMILY' copies a family for editing.\n"
  return ('%suse {\n  "%s",\n}\n'):format(comment, table.concat(names, '",\n  "'))
end

--- A lean project copies nothing. Any other copies whole families, and uses single functions.
---@param options Options
---@return table<string, string>
local function files_to_write(options)
  local default = host.embedded("spec/")
  if not (options.only or options.lean) then
    return default
  end
  local shipped = Shipped.read(language.vocabulary, templates.parts(templates.load()))
  local names = options.only and text.words((options.only:gsub(",", " ")))
    or Shipped.default_families()
  local used, to_use, to_copy = {}, {}, {}
  for _, name in ipairs(list.unique(names)) do
    local is_used = options.lean or not shipped.families[name]
    list.extend(is_used and to_use or to_copy, families.find(shipped, name))
    used[#used + 1] = is_used and name or nil
  end
  local chosen = families.files_of(shipped:with_needs(to_copy, {}, true))
  chosen["errors.lua"] = default["errors.lua"]
  chosen["layer.lua"] = (options.lean and LEAN_LAYER or default["layer.lua"])
    .. (used[1] and use_of(used) or "")
  chosen[load.LOCK] = families.lock_for(
    default[load.LOCK],
    {},
    list.concat(
      shipped:with_needs(to_copy, {}, true),
      to_use[1] and shipped:with_needs(to_use, {}, false) or {}
    )
  )
  return chosen
end

---@param options Options
local function write_spec(options)
  local path, defaults = files.join(options[1], "spec"), files_to_write(options)
  for _, needed in ipairs({ options[1], path }) do
    if (host.kind(needed) or "folder") ~= "folder" then
      Problems.exit_now(needed, nil, "this is not a folder")
    end
  end
  Folder.make(path)
  -- Files that are as init would write them are fine, so that a killed run can be repeated.
  local entries = files.list(path)
  for _, name in ipairs(list.keys(entries)) do
    local is_default = entries[name] == "file"
      and files.read(files.join(path, name)) == defaults[name]
    if not (is_default or files.is_editor_litter(name)) then
      Problems.exit_now(
        path,
        nil,
        ("the folder already holds %s, and init replaces nothing"):format(name)
      )
    end
  end
  local names = list.keys(defaults)
  Folder.with(path, true, function(folder)
    for _, name in ipairs(names) do
      folder:stage(name, defaults[name])
    end
    folder:commit()
  end)
  terminal.say(
    "%s: %d files written. Next, in %s, run: handlegen generate",
    path,
    #names,
    options[1]
  )
end

---@param folder string
---@return string?
local function notice_of(folder)
  local spec = build.spec(folder, templates.parts(templates.load()), Problems.new())
  return spec.by_word.layer[1].settings.notice
end

---@param options Options
---@return integer exit_code
return function(options)
  local spec = files.join(options[1], "spec")
  local has_spec = host.kind(files.join(spec, load.LOCK))
  local others = options.workflows
      and workflows(options[1], options.workflows, has_spec and notice_of(spec) or nil)
    or {}
  if options.only or options.lean or not (options.workflows and has_spec) then
    write_spec(options)
  end
  for _, path in ipairs(list.keys(others)) do
    Folder.write_file(path, others[path])
    terminal.say("%s: written", path)
  end
  return 0
end
