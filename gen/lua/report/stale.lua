-- The report of `generate --check`.
local files = require("util.files")
local github = require("util.github")
local list = require("util.list")
local terminal = require("util.terminal")
local text = require("util.text")
local unified_diff = require("output.unified_diff")

local DIFF_COLOURS = { ["+"] = "green", ["-"] = "red", ["@"] = "bold" }
local FOREIGN = "is left over, and handlegen did not write it: move or delete it."

---@param change Change
local function print_diff(change)
  terminal.say("--- %s", change.old and change.path or "/dev/null")
  terminal.say("+++ %s", change.new and change.path or "/dev/null")
  for _, line in ipairs(unified_diff(change.old or "", change.new or "")) do
    local colour, shown = DIFF_COLOURS[line:sub(1, 1)], line:gsub("[^\t]+", text.printable)
    io.stdout:write(colour and terminal.paint(1, colour, shown) or shown, "\n")
  end
end

--- The first line of the file as it is that differs, or its last where it is only too short.
---@param change Change
---@return integer
local function first_stale_line(change)
  local next_new_line, number = (change.new or ""):gmatch("[^\n]*\n?"), 0
  for line in (change.old or ""):gmatch("[^\n]*\n?") do
    number = number + 1
    if line ~= next_new_line() then
      break
    end
  end
  return number
end

---@param change Change
---@param command string
local function annotate(change, command)
  local state = not change.old and "missing" or not change.new and "left over" or "stale"
  github.annotate(
    "error",
    { file = change.path, line = first_stale_line(change) },
    ("This file is %s. Run: %s"):format(state, command)
  )
end

---@param options Options
---@param result Comparison Of the output.
---@param in_spec Change[]
---@return integer exit_code
return function(options, result, in_spec)
  local command = terminal.command("generate", options, { "spec", "out", "templates" })
  local in_output = list.map(result.changes, function(change)
    return list.merge(change, { path = files.join(options.out, change.path) })
  end)
  local changes = list.concat(in_spec, in_output)
  for _, change in ipairs(changes) do
    if terminal.annotates then
      annotate(change, command)
    else
      print_diff(change)
    end
  end
  for _, name in ipairs(result.foreign_files) do
    local path = files.join(options.out, name)
    if terminal.annotates then
      github.annotate("error", { file = path, line = 1 }, "This file " .. FOREIGN)
    else
      terminal.say("%s %s", path, FOREIGN)
    end
  end
  if changes[1] then
    local folder = in_output[1] and options.out or options.spec
    terminal.say("%s is stale in %s. Run: %s", folder, text.count(#changes, "file"), command)
  elseif not result.foreign_files[1] then
    terminal.say("%s is up to date", options.out)
    return 0
  end
  return 1
end
