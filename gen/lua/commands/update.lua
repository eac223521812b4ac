-- handlegen update
local Folder = require("output.folder")
local Problems = require("util.problems")
local api_entries = require("toolkit.api_entries")
local api_findings = require("report.api_findings")
local beyond_format_2 = require("spec.released.format_2")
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
local mentions = require("spec.mentions")
local notice = require("output.notice")
local probe_driver = require("toolkit.probe")
local reach = require("report.reach")
local record = require("report.record")
local render = require("output.render")
local report = require("report.update")
local scanner = require("toolkit.scan")
local stand_ins = require("model.stand_ins")
local templates = require("output.templates")
local terminal = require("util.terminal")
local uncovered_pairs = require("report.drafts")
local upgrade_warnings = require("report.upgrade")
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

--- The names that a lock was measured for. On its own toolkit it keeps them all, used or not, so
--- that an update with nothing to learn changes nothing.
---@param old Toolkit
---@return table<string, boolean>
local function measured_names(old)
  local names = {}
  for name, layout in pairs(old.layouts or {}) do
    names[name] = layout.is_taken or nil
  end
  for name, constant in pairs(old.constants or {}) do
    names[name] = constant.is_named or nil
  end
  return names
end

--- A declaration that the spec needs and the scan could not read is never taken for a removal.
---@param spec Spec
---@param scan Scan
local function refuse_unreadable(spec, scan)
  local problems, core = Problems.new(), list.set(callees.CORE)
  local mentioned =
    mentions({ list.pluck(spec.declarations, "settings"), list.pluck(spec.by_word.driver, "name") })
  for _, name in ipairs(list.keys(scan.unreadable)) do
    if core[name] or mentioned[name] then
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

--- Whether a spec with no lock names what is newer than this toolkit, and that handlegen's own has.
---@param spec Spec
---@param scan Scan
---@param parts table<string, Part>
---@return boolean
local function is_too_old_for(spec, scan, parts)
  local shipped = tonumber(host.embedded("spec/")[load.LOCK]:match("toolkit = (%d+)"))
  local newer_code = list.find(errors.read(spec).declared, function(declaration)
    return (declaration.settings.since or 0) > scan.version
  end)
  local toolkit = list.merge(scan, { apis = lock.shipped_apis() })
  return scan.version < shipped and (newer_code ~= nil or not try_model(spec, toolkit, parts))
end

---@param options Options
---@param used Callee[]
---@return DriverProbe? probe
---@return string path
local function ask_driver(options, used)
  local path = options.driver or "libcuda.so.1"
  local is_local_file = options.driver and not path:find("/") and host.kind(path)
  local probe, why = probe_driver(is_local_file and "./" .. path or path, used, not options.driver)
  if options.driver and not probe then
    Problems.exit_now(path, nil, "cannot ask this driver: " .. why)
  end
  return probe, path
end

---@param options Options
---@param model Model
---@param all table<string, Template>
---@param new_lock string
---@param result UpdateReport
local function conclude(options, model, all, new_lock, result)
  errors.check(model)
  stand_ins.check(model)
  model.problems:exit_if_any()
  local outputs = write.add_manifest(record.add_to(render.all(model, all), model), model)
  terminal.warn(list.concat(model.problems.warnings, upgrade_warnings(model, options)))
  local lock_path = files.join(options.spec, load.LOCK)
  local is_older = result.toolkit.version < (result.lock_version or 0)
  local lock_words = is_older and "The toolkit is older than the lock, which keeps all that it has."
    or nil
  if options["dry-run"] then
    result.outcome = "Nothing to decide. " .. (lock_words or "This dry run wrote nothing.")
    return
  end
  record.refuse_downgrade(options)
  local old_lock = host.kind(lock_path) == "file" and files.normalize(files.read(lock_path))
  -- A lock of format 2 that has nothing to learn stays as it is.
  local has_same_facts = old_lock and lock.from_format_2(notice.without(old_lock)) == new_lock
  local facts = has_same_facts and not beyond_format_2(model) and old_lock or new_lock
  new_lock = notice.stamp(lock_path, facts, model.names.notice)
  local is_same = old_lock == new_lock
  local comparison = write.apply(options.out, outputs, function()
    Folder.write_file(lock_path, new_lock)
  end)
  result.written = true
  local of_lock = lock_path .. (is_same and " is up to date." or " was written.")
  local sentences =
    list.of("Nothing to decide.", lock_words, not (is_same and lock_words) and of_lock or nil)
  list.extend(sentences, notice.stamp_spec(model))
  result.outcome = table.concat(sentences, " ") .. " " .. write.summary(options.out, comparison)
end

---@param options Options
---@return integer exit_code
return function(options)
  files.require_folder(options.spec, "spec")
  local include = find_toolkit(options["cuda-home"])
  local preprocessor = scanner.start(include)
  local problems = Problems.new()
  local all = templates.load(options.templates)
  local parts = templates.parts(all)
  local spec = build.spec(options.spec, parts, problems)
  local old = lock.read(spec, problems)
  problems:exit_if_any()
  host.end_budget()

  local old_model, old_failure = try_model(spec, old, parts)
  local spec_errors = errors.read(spec)
  local scan = scanner.finish(include, preprocessor, spec_errors.evidence.settings)
  refuse_unreadable(spec, scan)
  if not old and is_too_old_for(spec, scan, parts) then
    local sources = load.with_files(spec, { [load.LOCK] = host.embedded("spec/")[load.LOCK] })
    spec = build.spec(options.spec, parts, Problems.new(), sources)
    old = lock.read(spec, problems)
    old_model, old_failure = try_model(spec, old, parts)
  end
  carry_symbols_over(scan, old)
  local is_older = old ~= nil and scan.version < old.version

  -- The spec may already be edited for the new toolkit, and then fits only that one.
  local found
  scan.apis, found = api_findings(spec, include, old and old.apis or {}, is_older)
  local next_model, failure =
    try_model(spec, is_older and list.merge(old, { apis = scan.apis }) or scan, parts)
  local model = old_model or next_model
  if not model then
    error(failure or old_failure, 0)
  end
  local used = list.values((next_model or model).driver)
  local uses = reach(next_model or model, all)
  local is_locks_own = old ~= nil and old.version == scan.version
  measure(scan, list.merge(is_locks_own and measured_names(assert(old)) or {}, uses))
  for name, entries in pairs(is_locks_own and scan.apis or {}) do
    scan.apis[name] = list.merge(assert(old).apis[name] or {}, entries)
  end
  local old_lock = list.find(spec.sources, function(source)
    return source.name == load.LOCK
  end)
  local new_lock = api_entries.put(
    is_older and lock.from_format_2(notice.without(assert(old_lock).text)) or lock.format(scan),
    scan.apis
  )
  local probe, driver_path = ask_driver(options, used)

  list.extend(found, old and findings.of_functions(model, old, scan) or {})
  list.extend(found, layout_findings(next_model or model, uses, old, scan))
  list.extend(found, findings.of_codes(spec_errors, old, scan, probe))
  list.extend(
    found,
    probe and findings.of_driver(spec_errors, is_older and old or scan, used, probe) or {}
  )
  list.extend(found, not is_older and uncovered_pairs(model, scan, old, options.drafts) or {})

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
  report[options.format](result, spec)
  return #result.decisions > 0 and 1 or 0
end
