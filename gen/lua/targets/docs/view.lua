-- What the generated reference shows beyond the header: ownership, and the spec's vocabulary.
local keys = require("model.keys")
local language = require("model.language")
local list = require("util.list")
local ownership = require("model.ownership")
local shapes = require("spec.shapes")

---@param model Model
---@return table[]
local function edge_views(model)
  local edges, views = ownership.edges(model), {}
  for _, fn in ipairs(model.functions) do
    for _, slot in ipairs(fn.slots) do
      if slot.type.kind == "host" then
        table.insert(edges[fn.handle.name], { to = { name = "HostObject" } })
      end
    end
  end
  for _, from in ipairs(list.keys(edges)) do
    for _, to in ipairs(list.keys(list.set(list.pluck(list.pluck(edges[from], "to"), "name")))) do
      table.insert(views, { from = from, to = to })
    end
  end
  return views
end

---@param model Model
---@return table<string, table>
local function role_views(model)
  local views = {}
  for _, part in ipairs(list.values(model.parts)) do
    for _, role in ipairs(part.role) do
      views[role.name] = views[role.name]
        or { name = role.name, doc = role.settings.doc or "", part = part.name }
    end
  end
  return views
end

---@param name string
---@param key Key
---@param outer string? The key whose table it stands in.
---@return table
local function key_view(name, key, outer)
  local lines = {}
  for line in ("%s = %s"):format(name, key.example):gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  return {
    name = name,
    title = outer and ("`%s`, within `%s`"):format(name, outer) or ("`%s`"):format(name),
    doc = key.doc,
    example = lines,
    need = key.required and "required" or "optional",
    mark = key.required and "" or "?",
    wanted = shapes[key.shape].wanted,
    annotation = shapes[key.shape].annotation,
  }
end

--- A key, and then those that stand within it.
---@param name string
---@param key Key
---@return table[]
local function with_inner_keys(name, key)
  return list.concat(
    { key_view(name, key) },
    list.map(list.keys(key.keys or {}), function(inner)
      return key_view(inner, key.keys[inner], name)
    end)
  )
end

---@param name string
---@return table|false
local function word_view(name)
  local word, described = language.vocabulary[name], {}
  local names, is_function = list.keys(word.keys or {}), language.function_words[name] ~= nil
  for _, key in ipairs(is_function and {} or names) do
    list.extend(described, with_inner_keys(key, word.keys[key]))
  end
  return not word.in_lock
    and {
      name = name,
      doc = word.doc,
      example = word.example,
      is_named = word.namespace ~= nil,
      shared_keys = is_function and "`" .. table.concat(names, "`, `") .. "`",
      described_keys = described,
      keys = list.map(names, function(key)
        return key_view(key, word.keys[key])
      end),
    }
end

---@param model Model
---@return table
return function(model)
  local function_keys = {}
  for _, key in ipairs(keys) do
    list.extend(function_keys, with_inner_keys(key.name, key))
  end
  return {
    edges = edge_views(model),
    words = list.filter_map(list.keys(language.vocabulary), word_view),
    function_keys = function_keys,
    roles = list.values(role_views(model)),
  }
end
