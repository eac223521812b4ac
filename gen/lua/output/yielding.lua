-- A spec of format 1 may use a name that the layer has gained since. The spec then keeps the name,
-- and ours gets an underscore at its end.
local list = require("util.list")
local reserved = require("spec.reserved")

---@param model Model
---@param templates table<string, Template>
---@return fun(template: string, text: string): string
return function(model, templates)
  local names = list.concat(list.pluck(model.functions, "name"), list.keys(model.declared))
  local clashing = list.filter(names, function(name)
    return reserved.NEWER.prefixed[name] or reserved.NEWER.bare[name]
  end)
  return function(template, text)
    for _, name in ipairs(templates[template].is_override and {} or clashing) do
      local ours = reserved.NEWER.prefixed[name] and "cuh_" .. name
        or (template:find("^cpp/") or template:find("^cython/handles")) and name
      text = ours and text:gsub("%f[%w_]" .. ours .. "%f[^%w_]", "%0_") or text
    end
    return text
  end
end
