-- Templates are written with the default names. This gives their text the names that a spec chose.
-- It never touches what comes from the spec itself, such as a description or a soname.
local clashes = require("spec.clashes")
local list = require("util.list")

--- The types that a part names, by the name in its C.
---@param model Model
---@param part Part
---@param names table<string, string> Gains them.
local function add_role_names(model, part, names)
  for _, type in ipairs(list.pluck(list.pluck(part.role, "settings"), "type")) do
    names[type] = model.role_names[type]
    names[type .. "Box"] = model.role_names[type] and model.role_names[type] .. "Box"
  end
  for _, other in ipairs(part.parts) do
    add_role_names(model, model.parts[other], names)
  end
end

---@param model Model
---@return boolean
local function keeps_default_names(model)
  for default, chosen in pairs(model.role_names) do
    if default ~= chosen then
      return false
    end
  end
  return model.names.prefix == "cuh" and model.names.library == "cuhandle"
end

---@param model Model
---@return fun(template: string, text: string): string
return function(model)
  if keeps_default_names(model) then
    return function(_, text)
      return text
    end
  end
  local prefixes = { cuh = model.prefix, CUH = model.prefix:upper() }
  return function(template, text)
    for _, ours in ipairs(clashes.ours(model.names.prefix)) do
      text = text:gsub("%f[%w_]" .. ours .. "%f[^%w_]", "%0_")
    end
    local part, types = model.parts[template:match("^runtime/([^/]+)/")], {}
    if part then
      add_role_names(model, part, types)
    end
    -- One pass, so that no new name is taken for a default one.
    return (
      text:gsub("()([cC][uU][hH])([%l_]%w*)", function(at, start, rest)
        local begins_word = not text:find("^%w", math.max(at - 1, 1)) or at == 1
        if start == "cuh" and rest:find("^andle") then
          return model.names.library .. rest:sub(#"andle" + 1)
        elseif begins_word and prefixes[start] and rest:find("^_") then
          return prefixes[start] .. (types[rest:sub(2)] or rest:sub(2))
        end
      end)
    )
  end
end
