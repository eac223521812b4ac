-- Compares a scanned toolkit with the lock and the spec.
local Problems = require("util.problems")
local errors = require("model.errors")
local list = require("util.list")
local lock = require("toolkit.lock")
local text = require("util.text")

---@class Place
---@field file string
---@field line integer

---@class Finding
---@field kind string
---@field is_decision boolean?
---@field subject string
---@field message string
---@field header Place?
---@field spec Place?
---@field edit string?

local findings = {}

---@param declaration Declaration
---@return Place
function findings.spec_place(declaration)
  return { file = declaration.source.path, line = declaration.line }
end

---@param found { file: string?, line: integer? }?
---@return Place?
function findings.header_place(found)
  return found and found.file and { file = found.file, line = found.line } or nil
end

--- Where the spec names a driver function: its `driver` declaration, or else its first use.
---@param callee Callee
---@return Place
function findings.use_of(callee)
  local declaration = callee.pinned or callee.declaration --[[@as Declaration]]
  local place = findings.spec_place(declaration)
  place.line = Problems.line_of(declaration, callee.name .. "(")
  return place
end

---@param variant Variant
---@param name string
---@return string
local function spell(variant, name)
  return ("%s(%s), version %d"):format(variant.symbol or name, variant.params, variant.version)
end

---@param model Model
---@param name string
---@param version integer
---@return string
local function pin(model, name, version)
  local declared = model.driver_declarations[name]
  local extra = declared and declared.settings.breaks_capture and ", breaks_capture = true" or ""
  return ('driver "%s" { version = %d%s }'):format(name, version, extra)
end

--- What, if anything, makes the function in use differ from the toolkit's.
---@param model Model
---@param callee Callee
---@param used Variant As the old lock has it.
---@param now LockedFunction?
---@param is_older boolean
---@return string? kind
---@return string? message
---@return string? edit
local function judge(model, callee, used, now, is_older)
  local name = callee.name
  local same = now and lock.variant(now, used.version)
  local selected = now and lock.variant(now, now.selected)
  if not same and is_older then
    return nil
  elseif not now then
    return "function-removed",
      "the toolkit no longer has it",
      ("-- remove the uses of %s"):format(name)
  elseif same and same.params ~= used.params then
    -- The driver may still have either ABI, and only a person can find out which.
    local message = ("version %d took (%s), and now takes (%s)"):format(
      used.version,
      used.params,
      same.params
    )
    return "prototype-changed",
      message,
      ("-- fit its calls to (%s), then delete the lock and run update"):format(same.params)
  elseif not same then
    local newest = selected or now.variants[#now.variants]
    local message = ("the toolkit dropped %s, and has %s"):format(
      spell(used, name),
      spell(newest, name)
    )
    return "variant-removed", message, pin(model, name, newest.version)
  elseif callee.pinned or is_older then
    return nil
  elseif selected ~= same or same.symbol ~= used.symbol then
    local kind = selected and selected.params == used.params and "symbol-changed"
      or "prototype-changed"
    local chosen = selected and spell(selected, name) or "a prototype that no typedef describes"
    local message = ("the spec calls %s; cuda.h now selects %s"):format(spell(used, name), chosen)
    return kind, message, pin(model, name, used.version)
  end
end

---@param model Model
---@param callee Callee
---@param old Toolkit
---@param scan Scan
---@param found Finding[]
local function compare_function(model, callee, old, scan, found)
  local name, is_older = callee.name, scan.version < old.version
  local before, now = old.functions[name], scan.functions[name]
  local used = before
    and lock.variant(before, callee.pinned and callee.variant.version or before.selected)
  if not used then
    return -- the spec has taken it up from the new toolkit
  end
  local function add(kind, message, edit, is_decision)
    table.insert(found, {
      kind = kind,
      is_decision = is_decision,
      subject = name,
      message = message,
      header = findings.header_place(now) or { file = scan.include .. "/cuda.h", line = 1 },
      spec = findings.use_of(callee),
      edit = edit,
    })
  end
  local kind, message, edit = judge(model, callee, used, now, is_older)
  if kind then
    add(kind, message, edit, true)
  end
  if kind or is_older or not now then
    return
  end
  for _, variant in ipairs(now.variants) do
    if variant.version > callee.variant.version and not lock.variant(before, variant.version) then
      add(
        "newer-variant",
        ("there is now also %s"):format(spell(variant, name)),
        pin(model, name, variant.version)
      )
    end
  end
  if now.deprecated and not before.deprecated then
    add("deprecated", "cuda.h now marks it deprecated")
  end
end

---@param model Model
---@param old Toolkit
---@param scan Scan
---@return Finding[]
function findings.of_functions(model, old, scan)
  local found = {}
  for _, callee in ipairs(list.values(model.driver)) do
    compare_function(model, callee, old, scan, found)
  end
  return found
end

---@param spec_errors Errors
---@param old Code[]
---@param new Code[]
---@param is_older boolean
---@param found Finding[]
local function compare_codes(spec_errors, old, new, is_older, found)
  local locked = {}
  for _, code in ipairs(old) do
    locked[code.name] = code
  end
  local reported = list.set(list.pluck(found, "subject"))
  for _, code in ipairs(new) do
    local before = locked[code.name]
    local waiver = spec_errors.waivers[code.name]
    local is_stated = spec_errors.by_name[code.name]
      or waiver and waiver.settings.number == code.number
    if before and before.number ~= code.number and not is_stated then
      local is_driver = code.name:find("^CUDA_")
      table.insert(found, {
        kind = "code-renumbered",
        is_decision = true,
        subject = code.name,
        message = ("its number is %d in the toolkit, and %d in the lock"):format(
          code.number,
          before.number
        ),
        header = findings.header_place(code),
        spec = findings.spec_place(spec_errors.evidence),
        edit = is_driver
            and ('ordinary "%s" { number = %d, reason = "TODO" }'):format(code.name, code.number)
          or ('waiver "%s" { marked = "%s", number = %d, reason = "TODO" }'):format(
            code.name,
            code.class,
            code.number
          ),
      })
    elseif not (before or is_older or reported[code.name]) then
      local class =
        errors.spell(waiver and errors.class_of(spec_errors.by_number[code.number]) or code.class)
      local message = ("%d is a new %s code"):format(code.number, class)
      table.insert(found, {
        kind = "new-code",
        subject = code.name,
        message = message,
        header = findings.header_place(code),
      })
    end
  end
end

---@param spec_errors Errors
---@param old Toolkit?
---@param scan Scan
---@param probe DriverProbe?
---@return Finding[]
function findings.of_codes(spec_errors, old, scan, probe)
  local is_older = old ~= nil and scan.version < old.version
  local found = list.map(
    errors.disagreements(spec_errors, scan, old, probe and probe.strings or {}),
    function(item)
      return {
        kind = item.kind,
        is_decision = true,
        subject = item.subject,
        message = item.message,
        header = findings.header_place(item.code) or findings.header_place(scan.driver_codes[1]),
        spec = findings.spec_place(item.declaration),
        edit = item.edit,
      }
    end
  )
  if old then
    compare_codes(spec_errors, old.driver_codes, scan.driver_codes, is_older, found)
    compare_codes(spec_errors, old.runtime_codes, scan.runtime_codes, is_older, found)
  end
  return found
end

---@param spec_errors Errors
---@param toolkit Toolkit
---@param probe DriverProbe
---@param add fun(kind: string, subject: string, message: string, declaration: Declaration?, edit: string?)
local function compare_driver_codes(spec_errors, toolkit, probe, add)
  local known = {}
  for _, code in ipairs(toolkit.driver_codes) do
    known[code.number] = true
    local name, declaration = probe.names[code.number], spec_errors.by_number[code.number]
    local keyword, description =
      declaration and declaration.settings.keyword, probe.strings[code.number] or ""
    if name and name ~= code.name then
      local message = ("the driver calls %d %s"):format(code.number, name)
      add(
        "driver-name",
        code.name,
        message,
        declaration or spec_errors.evidence,
        "-- update with the toolkit that matches this driver"
      )
    elseif name and keyword and not description:lower():find(keyword:lower(), 1, true) then
      local message = ("the driver describes it as '%s', without '%s'"):format(description, keyword)
      add(
        "driver-text",
        code.name,
        message,
        declaration,
        ('keyword = "%s"'):format(description:match("^[%w -]*%w") or "TODO")
      )
    end
  end
  for number = 0, 1999 do
    if probe.names[number] and not known[number] then
      add(
        "driver-only-code",
        probe.names[number],
        ("the driver names %d, which only a newer toolkit can class"):format(number)
      )
    end
  end
end

---@param spec_errors Errors
---@param toolkit Toolkit The lock as it will stand.
---@param used Callee[]
---@param probe DriverProbe
---@return Finding[]
function findings.of_driver(spec_errors, toolkit, used, probe)
  local found = {}
  local function add(kind, subject, message, declaration, edit)
    local scanned = toolkit.functions[subject]
      or list.find(toolkit.driver_codes, function(code)
        return code.name == subject
      end)
    local place = declaration and findings.spec_place(declaration)
    table.insert(found, {
      kind = kind,
      is_decision = edit ~= nil,
      subject = subject,
      message = message,
      header = findings.header_place(scanned),
      spec = place,
      edit = edit,
    })
  end
  compare_driver_codes(spec_errors, toolkit, probe, add)
  for _, callee in ipairs(used) do
    local version = callee.variant.version
    if version > probe.version then
      add(
        "driver-too-old",
        callee.name,
        ("it needs driver %s, so calls that use it are refused"):format(text.version(version))
      )
    elseif not probe.resolved[callee.name] then
      local message = ("the driver does not resolve it at version %d"):format(version)
      add(
        "driver-unresolved",
        callee.name,
        message,
        nil,
        ("-- pin another version of %s, or stop using it"):format(callee.name)
      )
      found[#found].spec = findings.use_of(callee)
    end
  end
  return found
end

return findings
