-- A spec for an earlier release may use a name that the layer has gained since. The spec then keeps
-- the name, and ours gets an underscore at its end.
local list = require("util.list")
local newer_names = require("spec.released.newer_names")

local PREFIXED = list.merge(newer_names.prefixed, newer_names.latest_prefixed)

---@param model Model
---@param templates table<string, Template>
---@return fun(template: string, text: string): string
return function(model, templates)
  local clashing = list.keys(model.yielded)
  return function(template, text)
    for _, name in ipairs(templates[template].is_override and {} or clashing) do
      local ours = PREFIXED[name] and "cuh_" .. name
        or (template:find("^cpp/") or template:find("^cython/handles")) and name
      text = ours and text:gsub("%f[%w_]" .. ours .. "%f[^%w_]", "%0_") or text
    end
    return text
  end
end
