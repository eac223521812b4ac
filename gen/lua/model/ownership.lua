-- Which handle types keep which others alive.
local handles = require("model.handles")

local ownership = {}

---@class Edge
---@field to Handle
---@field declaration Declaration
---@field key string

--- What each handle type can keep alive, by its name.
---@param model Model
---@return table<string, Edge[]>
function ownership.edges(model)
  local edges = {}
  local function add(from, type, declaration, key)
    local to = handles.held_by(model, type)
    if to then
      table.insert(edges[from.name], { to = to, declaration = declaration, key = key })
    end
  end
  for _, handle in ipairs(model.handles) do
    edges[handle.name] = {}
    for _, field in ipairs(handle.fields) do
      add(handle, field.type, handle.declaration, "fields")
    end
  end
  for _, fn in ipairs(model.functions) do
    for _, slot in ipairs(fn.slots) do
      -- A handle that keeps an older one of its own type builds a tree, which has no cycle.
      if not slot.is_field and slot.type ~= fn.returns then
        add(fn.handle, slot.type, fn.declaration, "keeps")
      end
    end
  end
  return edges
end

--- Types that keep each other alive have no order in which to release them.
---@param model Model
function ownership.check_for_cycles(model)
  local edges, path, position, done = ownership.edges(model), {}, {}, {}
  local function visit(name)
    path[#path + 1], position[name] = name, #path + 1
    for _, edge in ipairs(edges[name]) do
      local target = edge.to.name
      if position[target] then
        local cycle = table.concat(path, " keeps ", position[target]) .. " keeps " .. target
        model.problems:at(edge.declaration, edge.key, "ownership cycle: %s", cycle)
      elseif not done[target] then
        visit(target)
      end
    end
    path[#path], position[name], done[name] = nil, nil, true
  end
  for _, handle in ipairs(model.handles) do
    if not done[handle.name] then
      visit(handle.name)
    end
  end
end

return ownership
