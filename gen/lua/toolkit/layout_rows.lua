-- How the lock writes layouts and constants, one fact to a row.
local list = require("util.list")

local layout_rows = {}

local TYPE, BYTES = "([%w_ *:%[%]]+)", "(%d%d?%d?%d?%d?%d?%d?%d?%d?)"

---@param layout Layout
---@return string[]
function layout_rows.of_layout(layout)
  local head = ("%s: %s, size %d, alignment %d%s"):format(
    layout.name,
    layout.type,
    layout.size,
    layout.alignment,
    layout.is_taken and ", taken" or ""
  )
  return list.concat(
    { head },
    list.map(layout.fields, function(field)
      return ("%s.%s: %s, size %d, offset %d%s"):format(
        layout.name,
        field.path,
        field.type,
        field.size,
        field.offset,
        field.in_union and ", in a union" or ""
      )
    end)
  )
end

---@param layouts table<string, Layout>
---@return string[]
function layout_rows.of_layouts(layouts)
  return list.concat(table.unpack(list.map(list.values(layouts), layout_rows.of_layout)))
end

---@param constants table<string, Constant>
---@return string[]
function layout_rows.of_constants(constants)
  return list.map(list.values(constants), function(constant)
    return ("%s = %d%s%s"):format(
      constant.name,
      constant.value,
      constant.enum and " of " .. constant.enum or "",
      constant.is_named and ", named" or ""
    )
  end)
end

---@param layouts table<string, Layout> Gains what the row says.
---@param row string
---@return boolean is_read
function layout_rows.read_layout(layouts, row)
  local name, path, type, size, word, number, mark = row:match(
    "^([%w_]+)%.?([%w_.%[%]]*): " .. TYPE .. ", size " .. BYTES .. ", (%l+) " .. BYTES .. "(.*)"
  )
  if word == "alignment" and path == "" and (mark == "" or mark == ", taken") then
    layouts[name] = {
      name = name,
      type = type,
      size = math.tointeger(size) or 0,
      alignment = math.tointeger(number) or 0,
      is_taken = mark ~= "",
      fields = {},
    }
    return true
  elseif word == "offset" and layouts[name] and (mark == "" or mark == ", in a union") then
    table.insert(layouts[name].fields, {
      path = path,
      type = type,
      size = math.tointeger(size),
      offset = math.tointeger(number),
      in_union = mark ~= "",
    })
    return true
  end
  return false
end

---@param constants table<string, Constant> Gains what the row says.
---@param row string
---@return boolean is_read
function layout_rows.read_constant(constants, row)
  local fact, mark = row:match("^([^,]*)(.*)")
  local name, digits, rest = fact:match("^([%a_][%w_]*) = (%-?%d+)(.*)")
  local value, enum = math.tointeger(tonumber(digits or "")), name and rest:match("^ of ([%w_]+)$")
  if not (value and (enum or rest == "") and (mark == "" or mark == ", named")) then
    return false
  end
  constants[name] = { name = name, value = value, enum = enum, is_named = mark ~= "" }
  return true
end

return layout_rows
