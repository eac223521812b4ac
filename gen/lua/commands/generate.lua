-- handlegen generate
local Folder = require("output.folder")
local build = require("model.build")
local files = require("util.files")
local host = require("host")
local lean = require("output.lean")
local list = require("util.list")
local notice = require("output.notice")
local record = require("report.record")
local render = require("output.render")
local report_stale = require("report.stale")
local templates = require("output.templates")
local terminal = require("util.terminal")
local upgrade_warnings = require("report.upgrade")
local write = require("output.write")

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
  write.add_manifest(record.add_to(outputs, model), model)
  terminal.warn(list.concat(model.problems.warnings, upgrade_warnings(model, options)))

  if options.check then
    local result = write.compare(options.out, outputs, lean.ignoring(outputs))
    return report_stale(options, result, notice.changes_to_spec(model))
  end
  record.refuse_downgrade(options)
  local result = write.apply(options.out, outputs)
  if options.depfile then
    write_depfile(options, model, all)
  end
  -- A step of a build leaves its own inputs alone.
  for _, sentence in ipairs(not options.depfile and notice.stamp_spec(model) or {}) do
    terminal.say("%s", sentence)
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
