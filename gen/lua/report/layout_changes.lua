-- How the layouts and constants of two toolkits differ, and which differences matter.
local layout_rows = require("toolkit.layout_rows")
local list = require("util.list")
local text = require("util.text")

---@class LayoutChange
---@field kind "layout"|"constant"
---@field name string
---@field is_grave boolean Code that was compiled for one side is wrong for the other.
---@field message string
---@field file string? Where a scan found the new side.
---@field line integer?

local layout_changes = {}

--- Bytes that the header sets aside, and that no caller may use.
---@param field Field
---@return boolean
local function is_reserved(field)
  local name = field.path:lower():match("[^.]*$")
  return (name:find("^_") or name:find("reserved") or name:find("^pad")) ~= nil
end

---@param fields Field[]
---@return table<string, Field>
local function by_path(fields)
  local found = {}
  for _, field in ipairs(fields) do
    found[field.path] = not is_reserved(field) and field or nil
  end
  return found
end

---@param before Field
---@param after Field
---@return string? message
---@return boolean? is_grave
local function compare_field(before, after)
  local is_array = after.type:find("%[%]$") ~= nil
  if before.offset ~= after.offset then
    return ("%s moved from offset %d to %d"):format(after.path, before.offset, after.offset), true
  elseif before.type ~= after.type then
    return ("%s was %s, and is now %s"):format(after.path, before.type, after.type), true
  elseif before.size ~= after.size then
    -- A nested type answers for its own fields, and whatever it displaces shows as a move.
    local message = "%s went from %d to %d bytes"
    return message:format(after.path, before.size, after.size),
      is_array and after.size < before.size
  elseif after.in_union and not before.in_union then
    return after.path .. " is now in a union, at the same offset", false
  end
end

---@param old Layout
---@param new Layout
---@param note fun(message: string, is_grave: boolean?, field: Field?)
local function compare_fields(old, new, note)
  local before, after = by_path(old.fields), by_path(new.fields)
  local gone = list.filter(old.fields, function(field)
    return before[field.path] and not after[field.path]
  end)
  for _, field in ipairs(new.fields) do
    local renamed = not before[field.path]
      and list.find(gone, function(other)
        return other.offset == field.offset and other.type == field.type and before[other.path]
      end)
    if before[field.path] then
      local message, is_grave = compare_field(before[field.path], field)
      if message then
        note(message, is_grave, field)
      end
    elseif renamed then
      before[renamed.path] = nil
      note(("%s is now called %s"):format(renamed.path, field.path), false, field)
    elseif after[field.path] then
      local kind = field.in_union and "union member" or "field"
      note(("%s is a new %s at offset %d"):format(field.path, kind, field.offset), false, field)
    end
  end
  for _, field in ipairs(gone) do
    if before[field.path] then
      note(field.path .. " is gone", true)
    end
  end
end

---@param old Layout
---@param new Layout
---@return LayoutChange?
local function compare_layout(old, new)
  local grave, mild, line = {}, {}, {}
  local function note(message, is_grave, field)
    local messages = is_grave and grave or mild
    table.insert(messages, message)
    line[messages] = line[messages] or field and field.line
  end
  local is_taken = old.is_taken or new.is_taken
  if old.type ~= new.type then
    note(("it was %s, and is now %s"):format(old.type, new.type), true)
  end
  if old.size ~= new.size then
    note(("its size went from %d to %d bytes"):format(old.size, new.size), is_taken)
  end
  if old.alignment ~= new.alignment then
    note(("its alignment went from %d to %d"):format(old.alignment, new.alignment), false)
  end
  compare_fields(old, new, note)
  return #grave + #mild > 0
      and {
        kind = "layout",
        name = new.name,
        is_grave = #grave > 0,
        message = table.concat(list.concat(grave, mild), "; "),
        file = new.file,
        line = line[grave] or line[mild] or new.line,
      }
    or nil
end

--- What happens to the members that the layer does not name is told once for each enum.
---@param old Toolkit
---@param new Toolkit
---@return LayoutChange[]
local function compare_constants(old, new)
  local changes, of_enum = {}, {}
  for _, name in ipairs(list.keys(list.merge(old.constants, new.constants))) do
    local before, after = old.constants[name], new.constants[name]
    local known = after or before
    local is_changed = before and after and before.value ~= after.value
    if is_changed and (before.is_named or after.is_named) then
      local message = ("its value went from %d to %d"):format(before.value, after.value)
      table.insert(changes, {
        kind = "constant",
        name = name,
        is_grave = true,
        message = message,
        file = after.file,
        line = after.line,
      })
    elseif
      old.layouts[known.enum]
      and new.layouts[known.enum]
      and (is_changed or not (before and after))
    then
      of_enum[known.enum] = of_enum[known.enum] or { line = after and after.line }
      table.insert(
        of_enum[known.enum],
        is_changed and ("%s went from %d to %d"):format(name, before.value, after.value)
          or after and ("%s = %d is new"):format(name, after.value)
          or name .. " is gone"
      )
    end
  end
  for _, enum in ipairs(list.keys(of_enum)) do
    local layout = new.layouts[enum]
    table.insert(changes, {
      kind = "constant",
      name = enum,
      is_grave = false,
      message = table.concat(of_enum[enum], "; "),
      file = layout.file,
      line = of_enum[enum].line or layout.line,
    })
  end
  return changes
end

--- Only what both sides record can be compared.
---@param old Toolkit
---@param new Toolkit
---@return LayoutChange[]
function layout_changes.between(old, new)
  if not (old.layouts and new.layouts) then
    return {}
  end
  local changes = list.filter_map(list.values(new.layouts), function(layout)
    return old.layouts[layout.name] and compare_layout(old.layouts[layout.name], layout)
  end)
  return list.extend(changes, compare_constants(old, new))
end

--- What an `accept` must quote to mean this layout or value, and no other.
---@param toolkit Toolkit
---@param name string
---@return string
function layout_changes.fingerprint(toolkit, name)
  local layout = toolkit.layouts[name]
  if not layout then
    return tostring(toolkit.constants[name].value)
  end
  local rows = layout_rows.of_layout(list.merge(layout, { is_taken = false }))
  return ("%010x"):format(text.checksum(table.concat(rows, "\n")))
end

return layout_changes
