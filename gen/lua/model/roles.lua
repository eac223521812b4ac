-- Roles: how hand-written C names a type of the spec without knowing what the spec calls it.
local list = require("util.list")
local text = require("util.text")

local roles = {}

---@param rule table The keys of a `role` declaration.
---@return string word Of the declarations that can have the role.
local function word_for(rule)
  return rule.raw and "handle" or rule.params and "callback" or "transaction"
end

--- Gives each type the role that it states.
---@param model Model
function roles.assign(model)
  local rules = {}
  for _, part in ipairs(list.values(model.parts)) do
    for _, declaration in ipairs(part.role) do
      rules[declaration.name] = declaration.settings
    end
  end
  for _, declared in
    ipairs(list.filter(list.values(model.declared), function(type)
      return type.role
    end))
  do
    local role, declaration = declared.role, declared.declaration
    local rule, rival = rules[role], model.roles[role]
    if not rule then
      model.problems:at(declaration, "role", "unknown role '%s'%s", role, text.suggest(role, rules))
    elseif word_for(rule) ~= declared.kind or rule.raw and rule.raw ~= declaration.settings.raw then
      local wanted = word_for(rule) .. (rule.raw and " of " .. rule.raw or "")
      model.problems:at(declaration, "role", "the role '%s' is for a %s", role, wanted)
    elseif rival and not rule.is_shared then
      model.problems:at(declaration, "role", "%s has the role '%s' already", rival.name, role)
    else
      model.roles[role], declared.sample = declared, declared.sample or rule.sample
      model.role_names[rule.type or declared.name] = declared.name
    end
  end
end

--- C as a runtime part declares it, with the spec's own names for the types.
---@param model Model
---@param written string
---@return string
function roles.translate(model, written)
  return (written:gsub("[%w_]+", model.role_names))
end

--- What a part needs of the type with a role and does not get, or nil.
---@param model Model
---@param role Declaration
---@return string?
function roles.shortcoming(model, role)
  local rule, declared = role.settings, model.roles[role.name]
  if not declared then
    return not rule.is_shared and ('a %s with role = "%s"'):format(word_for(rule), role.name) or nil
  end
  for _, field in ipairs(rule.fields or {}) do
    local wanted = roles.translate(model, field)
    if
      not list.find(declared.fields, function(own)
        return own.type.text .. " " .. own.name == wanted
      end)
    then
      return ("%s to have the field '%s'"):format(declared.name, wanted)
    end
  end
  for _, flag in ipairs({ "registry", "raw_can_die" }) do
    if rule[flag] and not declared.declaration.settings[flag] then
      return ("%s to have %s = true"):format(declared.name, flag)
    end
  end
  local wanted = roles.translate(model, table.concat(rule.params or {}, ", "))
  local own = table.concat(
    list.pluck(list.pluck((declared --[[@as Callback]]).params or {}, "type"), "text"),
    ", "
  )
  if own ~= wanted:gsub("%s*[%w_]+%f[,\0]", "") then
    return ("%s to take (%s)"):format(declared.name, wanted)
  end
end

return roles
