-- Where in a project's own files a reviewer should look for something that has changed.
local Problems = require("util.problems")
local Shipped = require("spec.shipped")
local list = require("util.list")

local places = {}

--- A declaration that is only used has no file in the project, so its `use` stands for it.
---@param spec Spec
---@param declaration Declaration
---@param key string?
---@return Place
function places.of_declaration(spec, declaration, key)
  if declaration.source.is_shipped then
    local family = Shipped.family_of(declaration)
    for _, use in ipairs(spec.by_word.use) do
      local used = list.set(use.settings)
      local name = used[declaration.name] and declaration.name or used[family] and family
      if name then
        return places.of_declaration(spec, use, ('"%s"'):format(name))
      end
    end
    return places.of_declaration(spec, spec.by_word.use[1] or spec.by_word.layer[1])
  end
  return { file = declaration.source.path, line = Problems.line_of(declaration, key) }
end

--- The lock's first row about a name, or else the lock's version.
---@param spec Spec
---@param name string
---@return Place
function places.in_lock(spec, name)
  local header = spec.by_word.lock[1] or spec.by_word.layer[1]
  local lock_text, word = header.source.text, name:gsub("%p", "%%%0") .. "%f[^%w_]"
  local start = lock_text:find('\n *"[%l%d]* ?' .. word) or lock_text:find(" of " .. word)
  if not start then
    return places.of_declaration(spec, header)
  end
  local _, lines_before = lock_text:sub(1, start):gsub("\n", "")
  return { file = header.source.path, line = lines_before + 1 }
end

return places
