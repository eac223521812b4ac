-- handlegen init
local Folder = require("output.folder")
local Problems = require("util.problems")
local families = require("spec.families")
local files = require("util.files")
local host = require("host")
local language = require("model.language")
local list = require("util.list")
local load = require("spec.load")
local templates = require("output.templates")
local terminal = require("util.terminal")
local workflows = require("output.workflows")

---@param only string? Families, with commas between them.
---@return table<string, string>
local function files_to_write(only)
  local shipped = families.shipped_files()
  if not only then
    return shipped
  end
  local wanted, chosen = {}, {}
  for family in only:gmatch("[^,%s]+") do
    table.insert(wanted, family)
  end
  local all_parts = templates.parts(templates.load())
  local needed = families.with_needs(wanted, {}, language.vocabulary, all_parts)
  for _, name in ipairs(list.concat(families.COMMON_FILES, needed)) do
    chosen[name] = shipped[name]
  end
  return chosen
end

---@param options Options
local function write_spec(options)
  local path, defaults = files.join(options[1], "spec"), files_to_write(options.only)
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

---@param options Options
---@return integer exit_code
return function(options)
  local others = options.workflows and workflows(options[1], options.workflows) or {}
  local has_spec = host.kind(files.join(options[1], "spec/" .. load.LOCK))
  if options.only or not (options.workflows and has_spec) then
    write_spec(options)
  end
  for _, path in ipairs(list.keys(others)) do
    Folder.write_file(path, others[path])
    terminal.say("%s: written", path)
  end
  return 0
end
