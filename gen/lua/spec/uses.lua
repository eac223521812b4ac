-- What a spec takes from handlegen with `use`, and does not copy.
local Shipped = require("spec.shipped")
local list = require("util.list")
local shapes = require("spec.shapes")

--- The spec's own declaration of a name wins, which is how `add` takes a family over.
---@param declarations Declaration[] The spec's own.
---@param vocabulary Vocabulary
---@param parts table<string, Part>
---@param problems Problems
---@return Declaration[]
return function(declarations, vocabulary, parts, problems)
  local uses = list.filter(declarations, function(declaration)
    return declaration.word == "use"
  end)
  local own = list.filter(declarations, function(declaration)
    return not vocabulary[declaration.word].in_lock and type(declaration.settings) == "table"
  end)
  local shipped, wanted = uses[1] and Shipped.read(vocabulary, parts), {}
  local present = list.set(list.pluck(own, "name"))
  for _, use in ipairs(uses) do
    local is_list = shapes.names.fits(use.settings)
    if not is_list then
      problems:at(use, nil, 'it takes a list of families and functions, as in use { "stream" }')
    end
    for _, name in ipairs(is_list and use.settings or {}) do
      local found, why = shipped:find(name)
      if not found then
        problems:at(use, ('"%s"'):format(name), "%s", why)
      end
      list.extend(
        wanted,
        list.filter(found or {}, function(declaration)
          return not present[declaration.name]
        end)
      )
    end
  end
  -- A family that `add` has copied still gets what it needs from here.
  for _, declaration in ipairs(shipped and own or {}) do
    local is_copy = shipped.families[Shipped.family_of(declaration)]
    list.extend(wanted, is_copy and shipped:needs_of(declaration, present) or {})
  end
  return shipped and shipped:with_needs(wanted, own, false) or {}
end
