-- handlegen update
local Folder = require("output.folder")
local Problems = require("util.problems")
local build = require("model.build")
local callees = require("model.callees")
local errors = require("model.errors")
local files = require("util.files")
local find_toolkit = require("toolkit.find")
local findings = require("report.findings")
local host = require("host")
local layout_findings = require("report.layout_findings")
local list = require("util.list")
local load = require("spec.load")
local lock = require("toolkit.lock")
local measure = require("toolkit.layouts")
local reach = require("report.reach")
local render = require("output.render")
local report = require("report.update")
local scanner = require("toolkit.scan")
local stand_ins = require("model.stand_ins")
local templates = require("output.templates")
local terminal = require("util.terminal")
local uncovered_pairs = require("report.drafts")
local write = require("output.write")

--- A symbol that a newer cuda.h no longer declares is still a fact about its variant.
---@param scan Scan
---@param old Toolkit?
local function carry_symbols_over(scan, old)
  for name, locked in pairs(old and old.functions or {}) do
    for _, variant in ipairs(scan.functions[name] and scan.functions[name].variants or {}) do
      local before = lock.variant(locked, variant.version)
      local is_selected = locked.selected == variant.version
      if not variant.symbol and before and before.params == variant.params then
        variant.symbol = not (is_selected and not scan.functions[name].selected) and before.symbol
      end
    end
  end
end

--- A declaration that the spec needs and the scan could not read is never taken for a removal.
---@param spec Spec
---@param scan Scan
local function refuse_unreadable(spec, scan)
  local problems, core = Problems.new(), list.set(callees.CORE)
  for _, name in ipairs(list.keys(scan.unreadable)) do
    local is_needed = core[name]
      or list.find(spec.sources, function(source)
        return source.name ~= load.LOCK and source.text:find("%f[%w_]" .. name .. '%s*["(]')
      end)
    if is_needed then
      local found = scan.unreadable[name]
      problems:add(
        found.file,
        found.line,
        ("cannot read this declaration of %s, which the spec needs"):format(name)
      )
    end
  end
  problems:exit_if_any()
end

--- The model on `facts`, or else the failure. The error classes are `update`'s to compare.
---@param spec Spec
---@param toolkit Toolkit?
---@param parts table<string, Part>
---@return Model? model
---@return table? failure
local function try_model(spec, toolkit, parts)
  if not toolkit then
    return nil, nil
  end
  local broken = spec.broken
  spec.broken = {}
  local built, result = pcall(build.model, spec, toolkit, parts, Problems.new(), true)
  spec.broken = broken
  if not built and type(result) ~= "table" then
    error(result, 0)
  end
  return built and result or nil, not built and result or nil
end

---@param options Options
---@param used Callee[]
---@return DriverProbe? probe
---@return string path
local function ask_driver(options, used)
  local pins = {}
  for _, callee in ipairs(used) do
    pins[callee.name] = callee.variant.version
  end
  local path = options.driver or "libcuda.so.1"
  local is_local_file = options.driver and not path:find("/") and host.kind(path)
  local probe, why = host.probe_driver(is_local_file and "./" .. path or path, pins)
  if options.driver and not probe then
    Problems.exit_now(path, nil, "cannot ask this driver: " .. why)
  end
  return probe, path
end

---@param options Options
---@param model Model
---@param all table<string, Template>
---@param new_lock string? Nil where the toolkit is older than the lock.
---@param result UpdateReport
local function conclude(options, model, all, new_lock, result)
  errors.check(model)
  stand_ins.check(model)
  model.problems:exit_if_any()
  local outputs = render.all(model, all)
  terminal.warn(model.problems.warnings)
  local lock_path = files.join(options.spec, load.LOCK)
  local lock_words = not new_lock and "The toolkit is older than the lock, which stays as it is."
    or nil
  if options["dry-run"] then
    result.outcome = "Nothing to decide. " .. (lock_words or "This dry run wrote nothing.")
    return
  end
  local comparison = write.apply(options.out, outputs, function()
    if new_lock then
      Folder.write_file(lock_path, new_lock)
    end
  end)
  result.written = true
  result.outcome = ("Nothing to decide. %s %s"):format(
    lock_words or lock_path .. " is up to date.",
    write.summary(options.out, comparison)
  )
end

---@param options Options
---@return integer exit_code
return function(options)
  files.require_folder(options.spec, "spec")
  local include = find_toolkit(options["cuda-home"])
  local preprocessor = scanner.start(include)
  local problems = Problems.new()
  local all = templates.load(options.templates)
  local parts, spec = templates.parts(all), build.spec(options.spec, problems)
  local old = lock.read(spec, problems)
  problems:exit_if_any()
  host.end_budget()

  local old_model, old_failure = try_model(spec, old, parts)
  local spec_errors = errors.read(spec)
  local scan = scanner.finish(include, preprocessor, spec_errors.evidence.settings)
  refuse_unreadable(spec, scan)
  carry_symbols_over(scan, old)
  local is_older = old ~= nil and scan.version < old.version

  -- The spec may already be edited for the new toolkit, and then fits only that one.
  local next_model, failure = old_model, old_failure
  if not is_older then
    next_model, failure = try_model(spec, scan, parts)
  end
  local model = old_model or next_model
  if not model then
    error(old_failure or failure, 0)
  end
  local used = list.values((next_model or model).driver)
  local uses = reach(next_model or model, all)
  measure(scan, uses)
  local new_lock = not is_older and lock.format(scan) or nil
  local probe, driver_path = ask_driver(options, used)

  local found = old and findings.of_functions(model, old, scan) or {}
  list.extend(found, layout_findings(next_model or model, uses, old, scan))
  list.extend(found, findings.of_codes(spec_errors, old, scan, probe))
  list.extend(
    found,
    probe and findings.of_driver(spec_errors, is_older and old or scan, used, probe) or {}
  )
  -- A dry run on the lock's own toolkit has nothing new to tell, so it lists every uncovered pair.
  local lists_all = options["dry-run"] and old ~= nil and old.version == scan.version
  list.extend(
    found,
    not is_older and uncovered_pairs(model, scan, not lists_all and old or nil) or {}
  )

  ---@type UpdateReport
  local result = {
    toolkit = { path = include, version = scan.version },
    lock_version = old and old.version,
    driver = probe and { path = driver_path, version = probe.version },
    decisions = {},
    notes = {},
    written = false,
    outcome = "Nothing was written. Make each edit, or another that settles it, and run update again.",
  }
  for _, finding in ipairs(found) do
    table.insert(finding.is_decision and result.decisions or result.notes, finding)
  end
  if #result.decisions == 0 then
    if not next_model then
      error(failure, 0)
    end
    conclude(options, next_model, all, new_lock, result)
  end
  report[options.format](result)
  return #result.decisions > 0 and 1 or 0
end
