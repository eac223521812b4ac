-- What the lock holds of each library's header: the functions, types and constants that the spec
-- names, one to a row.

local list = require("util.list")

---@class ApiEntry
---@field kind "function"|"type"|"constant"|"macro"|"other" The lock has only the first three.
---@field name string
---@field text string A function's result, a type's definition, or a constant's value.
---@field params string? Of a function.
---@field size integer? Of a struct whose members the header shows.
---@field alignment integer?
---@field fields string? Of such a struct, as in "0 int width; 4 int height". Older locks have none.
---@field file string? Where a scan found it.
---@field line integer?

--- By name.
---@alias ApiEntries table<string, ApiEntry>

local api_entries = {}

local TYPE, NUMBER = "(%a[%w_ ]*%**)", "(%d%d?%d?%d?%d?%d?%d?%d?)"
local LEGEND = "\n-- What the spec names of the header of this API.\n"

---@param entry ApiEntry
---@return string
function api_entries.row(entry)
  if entry.kind == "function" then
    return ("function %s(%s) gives %s"):format(entry.name, entry.params, entry.text)
  end
  local layout = entry.size and (", size %d, alignment %d"):format(entry.size, entry.alignment)
  local fields = entry.fields and ", fields " .. entry.fields
  return ("%s %s = %s%s%s"):format(entry.kind, entry.name, entry.text, layout or "", fields or "")
end

---@param row string
---@return ApiEntry? entry Nil for a damaged row.
function api_entries.read_row(row)
  local name, params, result = row:match("^function ([%w_]+)%(([%w_ *,]*)%) gives " .. TYPE .. "$")
  if name then
    return { kind = "function", name = name, params = params, text = result }
  end
  local constant, digits = row:match("^constant ([%w_]+) = (%-?%d+)$")
  if constant and math.tointeger(tonumber(digits)) then
    return { kind = "constant", name = constant, text = digits }
  end
  local without_fields, fields = row:match("^(.-, alignment %d+), fields ([%w_ *;.:%[%]]+)$")
  local type, definition, rest = (without_fields or row):match(
    "^type ([%w_]+) = " .. TYPE .. "(.*)"
  )
  local size, alignment = (rest or ""):match(
    "^, size " .. NUMBER .. ", alignment " .. NUMBER .. "$"
  )
  if not (type and (size or rest == "")) then
    return nil
  end
  return {
    kind = "type",
    name = type,
    text = definition,
    size = math.tointeger(tonumber(size or "")),
    alignment = math.tointeger(tonumber(alignment or "")),
    fields = fields,
  }
end

--- The end of a lock's text, which is where its APIs are.
---@param lock_text string
---@return string
function api_entries.sections_of(lock_text)
  return lock_text:sub(
    lock_text:find(LEGEND, 1, true) or lock_text:find('\napi_entries "', 1, true) or #lock_text + 1
  )
end

--- A lock's text with these APIs' entries in place of any that it has.
---@param lock_text string
---@param by_api table<string, ApiEntries>
---@return string
function api_entries.put(lock_text, by_api)
  local sections = list.map(list.keys(by_api), function(name)
    local rows = list.map(list.values(by_api[name]), function(entry)
      return ('  "%s",\n'):format(api_entries.row(entry))
    end)
    table.sort(rows)
    return ('%sapi_entries "%s" {\n%s}\n'):format(LEGEND, name, table.concat(rows))
  end)
  return lock_text:sub(1, #lock_text - #api_entries.sections_of(lock_text))
    .. table.concat(sections)
end

return api_entries
