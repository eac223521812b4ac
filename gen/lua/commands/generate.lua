-- handlegen generate
local Folder = require("output.folder")
local build = require("model.build")
local files = require("util.files")
local host = require("host")
local lean = require("output.lean")
local list = require("util.list")
local record = require("report.record")
local render = require("output.render")
local templates = require("output.templates")
local terminal = require("util.terminal")
local text = require("util.text")
local write = require("output.write")

local DIFF_COLOURS = { ["+"] = "green", ["-"] = "red", ["@"] = "bold" }

---@param root string
---@param change Change
local function print_diff(root, change)
  local path = files.join(root, change.path)
  terminal.say("--- %s", change.old and path or "/dev/null")
  terminal.say("+++ %s", change.new and path or "/dev/null")
  for _, line in ipairs(require("output.unified_diff")(change.old or "", change.new or "")) do
    local colour, shown = DIFF_COLOURS[line:sub(1, 1)], line:gsub("[^\t]+", text.printable)
    io.stdout:write(colour and terminal.paint(1, colour, shown) or shown, "\n")
  end
end

---@param options Options
---@return string
local function fixing_command(options)
  local command = "handlegen generate"
  for _, name in ipairs({ "spec", "out", "templates" }) do
    local value = options[name]
    if value and (value ~= name or name == "templates") then
      local quoted = value:find("[^%w_./-]") and "'" .. value:gsub("'", "'\\''") .. "'" or value
      command = ("%s --%s %s"):format(command, name, quoted)
    end
  end
  return command
end

---@param options Options
---@param result Comparison
---@return integer exit_code
local function report_check(options, result)
  for _, change in ipairs(result.changes) do
    print_diff(options.out, change)
  end
  for _, path in ipairs(result.foreign_files) do
    terminal.say(
      "%s is left over, and handlegen did not write it: move or delete it.",
      files.join(options.out, path)
    )
  end
  if #result.changes > 0 then
    terminal.say(
      "%s is stale in %s. Run: %s",
      options.out,
      text.count(#result.changes, "file"),
      fixing_command(options)
    )
  elseif #result.foreign_files == 0 then
    terminal.say("%s is up to date", options.out)
    return 0
  end
  return 1
end

---@param path string
---@return string
local function escape_for_make(path)
  return (host.real_path(path):gsub("[ #]", "\\%0"):gsub("%$", "$$"))
end

--- The folders are inputs too, so that a new file is noticed.
---@param options Options
---@param model Model
---@param all table<string, Template>
local function write_depfile(options, model, all)
  local inputs =
    list.extend(list.of(options.spec, options.templates), list.pluck(model.spec.sources, "path"))
  for _, template in ipairs(list.values(all)) do
    if template.is_override then
      list.extend(inputs, { template.path:match("^(.*)/"), template.path })
    end
  end
  local target = (options.depfile:match("^(.+)%.d$") or options.depfile)
    :gsub("[ #]", "\\%0")
    :gsub("%$", "$$")
  local escaped = list.unique(list.map(inputs, escape_for_make))
  Folder.write_file(
    options.depfile,
    ("%s: \\\n  %s\n"):format(target, table.concat(escaped, " \\\n  "))
  )
end

---@param options Options
---@return integer exit_code
return function(options)
  local all = templates.load(options.templates)
  local model = build.from(options.spec, templates.parts(all))
  local outputs = render.all(model, all)
  host.end_budget()
  record.add_to(outputs, model)
  terminal.warn(model.problems.warnings)

  if options.check then
    return report_check(options, write.compare(options.out, outputs, lean.ignoring(outputs)))
  end
  record.refuse_downgrade(options)
  local result = write.apply(options.out, outputs)
  if options.depfile then
    write_depfile(options, model, all)
  end
  for _, path in ipairs(result.foreign_files) do
    terminal.diagnose("warning", {
      file = files.join(options.out, path),
      message = "handlegen did not write this file, so it stays",
    })
  end
  terminal.say("%s", write.summary(options.out, result))
  return 0
end
