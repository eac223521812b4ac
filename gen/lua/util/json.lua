-- Writes JSON. A table with no string key is an array.
local list = require("util.list")
local text = require("util.text")

local json = {}

json.null = setmetatable({}, {})

---@param character string
---@return string
local function escape(character)
  return (character == '"' or character == "\\") and "\\" .. character
    or ("\\u%04x"):format(character:byte())
end

---@param value any
---@param indent string?
---@return string
function json.encode(value, indent)
  if value == json.null then
    return "null"
  elseif type(value) == "string" then
    local valid = utf8.len(value) and value or text.printable(value)
    return '"' .. valid:gsub('[%c"\\<>&]', escape) .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local inner, keys = (indent or "") .. "  ", list.keys(value)
  local items = list.map(#keys > 0 and keys or value, function(item)
    if #keys == 0 then
      return inner .. json.encode(item, inner)
    end
    return ("%s%s: %s"):format(inner, json.encode(item), json.encode(value[item], inner))
  end)
  local format = #keys > 0 and "{\n%s\n%s}" or #items > 0 and "[\n%s\n%s]" or "[]"
  return format:format(table.concat(items, ",\n"), indent or "")
end

return json
