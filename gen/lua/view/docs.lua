-- What the generated reference shows beyond the header: ownership, and the spec's vocabulary.
local list = require("util.list")
local ownership = require("model.ownership")
local shapes = require("spec.shapes")
local vocabulary = require("spec.vocabulary")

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

---@param name string
---@return table|false
local function word_view(name)
  local word = vocabulary[name]
  return not word.in_lock
    and {
      name = name,
      doc = word.doc,
      is_named = word.namespace ~= nil,
      keys = list.filter_map(list.keys(word.keys or {}), function(key)
        local rule = word.keys[key]
        return {
          name = key,
          doc = rule.doc,
          need = rule.required and "required" or "optional",
          mark = rule.required and "" or "?",
          wanted = shapes[rule.shape].wanted,
          annotation = shapes[rule.shape].annotation,
        }
      end),
    }
end

---@param model Model
---@return table
return function(model)
  return { edges = edge_views(model), words = list.filter_map(list.keys(vocabulary), word_view) }
end
