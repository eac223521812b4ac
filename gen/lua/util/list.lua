-- Lists and sets.
local list = {}

---@generic T, U
---@param items T[]
---@param convert fun(item: T, index: integer): U
---@return U[]
function list.map(items, convert)
  local result = {}
  for index = 1, #items do
    result[index] = assert(convert(items[index], index))
  end
  return result
end

--- As `map`, but it leaves out the items for which `convert` gives nil or false.
---@generic T, U
---@param items T[]
---@param convert fun(item: T, index: integer): U|false|nil
---@return U[]
function list.filter_map(items, convert)
  local result, count = {}, 0
  for index = 1, #items do
    local converted = convert(items[index], index)
    if converted then
      count = count + 1
      result[count] = converted
    end
  end
  return result
end

---@generic T
---@param items T[]
---@param accept fun(item: T): any
---@return T[]
function list.filter(items, accept)
  local result = {}
  for index = 1, #items do
    if accept(items[index]) then
      result[#result + 1] = items[index]
    end
  end
  return result
end

---@generic T
---@param items T[]
---@param accept fun(item: T): any
---@return T?
function list.find(items, accept)
  for index = 1, #items do
    if accept(items[index]) then
      return items[index]
    end
  end
end

--- One field of each item.
---@param items table[]
---@param key string
---@return any[]
function list.pluck(items, key)
  local result = {}
  for index = 1, #items do
    result[#result + 1] = items[index][key] or nil
  end
  return result
end

--- The arguments that are neither nil nor false.
---@param ... any
---@return any[]
function list.of(...)
  local given, result = { ... }, {}
  for index = 1, select("#", ...) do
    result[#result + 1] = given[index] or nil
  end
  return result
end

---@generic T
---@param items T[]
---@param more T[]
---@return T[] items
function list.extend(items, more)
  return table.move(more, 1, #more, #items + 1, items)
end

--- A new list with the items of each of these.
---@generic T
---@param ... T[]
---@return T[]
function list.concat(...)
  local all = {}
  for _, items in ipairs({ ... }) do
    list.extend(all, items)
  end
  return all
end

---@generic T
---@param items T[]
---@return T[]
function list.unique(items)
  local seen = {}
  return list.filter(items, function(item)
    local is_new = not seen[item]
    seen[item] = true
    return is_new
  end)
end

---@param items any[]
---@return table<any, boolean>
function list.set(items)
  local set = {}
  for _, item in ipairs(items) do
    set[item] = true
  end
  return set
end

--- A new table with the fields of each of these, of which later ones win.
---@param ... table
---@return table
function list.merge(...)
  local merged = {}
  for _, map in ipairs({ ... }) do
    for key, value in pairs(map) do
      merged[key] = value
    end
  end
  return merged
end

--- The string keys, sorted: no output may depend on the order of `pairs`.
---@param map table
---@return string[]
function list.keys(map)
  local keys = {}
  for key in pairs(map) do
    if type(key) == "string" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  return keys
end

--- The values, in the order of their keys.
---@generic T
---@param map table<string, T>
---@return T[]
function list.values(map)
  return list.map(list.keys(map), function(key)
    return map[key]
  end)
end

return list
