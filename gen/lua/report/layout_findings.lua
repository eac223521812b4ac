-- What `update` has to say about the types and constants that a layer uses.
local layout_changes = require("report.layout_changes")
local list = require("util.list")
local stand_ins = require("model.stand_ins")
local text = require("util.text")

--- Whether the spec accepts the layout or value that the newer toolkit has.
---@param model Model
---@param newer Toolkit
---@param name string
---@return boolean
local function is_accepted(model, newer, name)
  return list.find(model.spec.by_word.accept, function(declaration)
    return declaration.name == name
      and declaration.settings.now == layout_changes.fingerprint(newer, name)
  end) ~= nil
end

--- Against an older toolkit only grave changes count, since the lock knew the others already.
---@param model Model
---@param uses table<string, Use>
---@param old Toolkit
---@param scan Scan
---@return Finding[]
local function changed(model, uses, old, scan)
  local is_older = scan.version < old.version
  local from, to = is_older and scan or old, is_older and old or scan
  return list.filter_map(layout_changes.between(from, to), function(change)
    local name, layer = change.name, model.spec.by_word.layer[1]
    local is_decision = change.is_grave and not is_accepted(model, to, name)
    local found = is_older and (scan.layouts[name] or scan.constants[name]) or change
    local mild_kind = change.kind == "layout" and "layout-extended" or "enumerators-changed"
    return (is_decision or not is_older)
      and {
        kind = change.is_grave and change.kind .. "-changed" or mild_kind,
        is_decision = is_decision,
        subject = name,
        message = change.message .. (is_older and ", since this toolkit" or ""),
        header = { file = found.file, line = found.line },
        spec = uses[name] and uses[name].place
          or is_decision and { file = layer.source.path, line = layer.line }
          or nil,
        edit = is_decision and ('accept "%s" { now = "%s", reason = "TODO" }'):format(
          name,
          layout_changes.fingerprint(to, name)
        ) or nil,
      }
  end)
end

---@param toolkit Toolkit
---@param name string
---@return boolean
local function has(toolkit, name)
  return (toolkit.types[name] or (toolkit.constants or {})[name]) ~= nil
    or list.find(toolkit.driver_codes, function(code)
        return code.name == name
      end)
      ~= nil
end

--- Why the layer would not compile on this toolkit for want of `name`, and what would settle it.
---@param name string
---@param use Use
---@param stand_in StandIn?
---@param old Toolkit
---@param scan Scan
---@return string? message
---@return string? edit
local function shortcoming(name, use, stand_in, old, scan)
  local is_stood_in = stand_in ~= nil and scan.version < stand_in.before
  local definition = scan.types[name] or ""
  if is_stood_in and (definition:find("^enum ") or definition:find("^function ")) then
    local edit = ('stand_in "%s" { before = %d }'):format(name, scan.version)
    return "the toolkit has it, and the layer's stand-in would clash with it", edit
  elseif has(scan, name) or use.is_guarded or not (use.is_certain or has(old, name)) then
    return nil
  elseif old.types[name] and (use.needs_layout or not use.is_certain) then
    return "the toolkit lacks it, and the layer needs its fields", "-- remove the uses of " .. name
  elseif is_stood_in then
    return nil
  elseif scan.version < old.version and (old.types[name] or (old.constants or {})[name]) then
    local before = old.types[name] and scan.version + 10 or old.version
    return "the toolkit lacks it", ('stand_in "%s" { before = %d }'):format(name, before)
  end
  local known = list.merge(scan.types, scan.constants)
  return "the toolkit lacks it" .. text.suggest(name, known), "-- remove the uses of " .. name
end

---@param model Model
---@param uses table<string, Use>
---@param old Toolkit
---@param scan Scan
---@return Finding[]
local function missing(model, uses, old, scan)
  local defined = stand_ins.of(model)
  return list.filter_map(list.keys(uses), function(name)
    local is_type = old.types[name] ~= nil
    local is_librarys = model.api_of[name] and not has(old, name)
    if is_librarys or not (is_type or name:find("^CU")) then
      return nil
    end
    local message, edit = shortcoming(name, uses[name], defined[name], old, scan)
    return message
      and {
        kind = is_type and "type-missing" or "constant-missing",
        is_decision = true,
        subject = name,
        message = message,
        header = { file = scan.include .. "/cuda.h", line = 1 },
        spec = uses[name].place,
        edit = edit,
      }
  end)
end

--- A change goes unseen where the lock was written before the layer used the name.
---@param uses table<string, Use>
---@param old Toolkit
---@param scan Scan
---@return Finding?
local function uncompared(uses, old, scan)
  local names = list.filter(list.keys(uses), function(name)
    local is_old_record = scan.layouts[name] and scan.layouts[name].fields[1] and old.types[name]
    return old.layouts and is_old_record and not old.layouts[name]
  end)
  local message = old.layouts and "the lock has no layout for " .. table.concat(names, ", ")
    or "a lock of format 1 has no layouts or constants"
  return scan.version > old.version
      and (names[1] or not old.layouts)
      and {
        kind = "not-compared",
        subject = "layouts",
        message = ("%s, so run update on toolkit %s first to have them compared"):format(
          message,
          text.version(old.version)
        ),
      }
    or nil
end

---@param model Model
---@param uses table<string, Use>
---@param old Toolkit?
---@param scan Scan
---@return Finding[]
return function(model, uses, old, scan)
  old = old or scan
  return list.concat(
    missing(model, uses, old, scan),
    changed(model, uses, old, scan),
    { uncompared(uses, old, scan) }
  )
end
