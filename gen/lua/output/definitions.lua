-- Checks the names in a spec against the hand-written C that is compiled with it.
local host = require("host")
local list = require("util.list")
local text = require("util.text")

local definitions = {}

--- What the hand-written C offers a spec. Ours is declared in each part.lua. A user's own files
--- need no such file, so their definitions are looked for.
---@param model Model
---@param templates table<string, Template>
---@return table<string, boolean>
function definitions.offered(model, templates)
  local offered = {}
  for name, offer in pairs(model.offers) do
    local cached = offer.declaration and offer.declaration.settings.cached
    offered[name] = model.included[offer.part.name] and true or nil
    offered[cached or name] = offered[name]
  end
  for name, template in pairs(templates) do
    local part = name:match("^runtime/([^/]+)/")
    if template.is_override and name:find("%.c$") and (not part or model.included[part]) then
      offered = list.merge(offered, list.set(host.scan_definitions(template.text)))
    end
  end
  return offered
end

--- The fixtures that work on a real driver, which a part has in its folder device/.
---@param model Model
---@param templates table<string, Template>
---@return table<string, boolean>
function definitions.for_devices(model, templates)
  local names = {}
  for name, template in pairs(templates) do
    if model.included[name:match("^runtime/([^/]+)/device/[^/]+%.c$")] then
      list.extend(names, host.scan_definitions(template.text))
    end
  end
  return list.set(names)
end

--- Every name that the layer's own C uses, without its prefix.
---@param model Model
---@param templates table<string, Template>
---@param rename fun(template: string, text: string): string
---@return table<string, boolean>
local function taken_names(model, templates, rename)
  local taken = {}
  for name, template in pairs(templates) do
    local part = name:match("^runtime/([^/]+)/.*%.[ch]$")
    if model.included[part] and not template.is_override or name:find("^c/include/") then
      for _, identifier in ipairs(host.scan_names(rename(name, template.text), model.prefix)) do
        taken[identifier] = true
      end
    end
  end
  return taken
end

--- Each handle type brings a box and some helpers, whose names start with its own.
---@param model Model
---@param declaration Declaration
local function check_against_helpers(model, declaration)
  local name = declaration.name
  local stem = name:match("^(.*)Box$") or name:match("^(%u%w*)_")
  if model.declared[stem] then
    local message = "the code for %s could use this name; choose another"
    model.problems:at(declaration, nil, message, stem)
  end
end

--- A box starts with the fields of its type, as a member of this name.
---@param model Model
---@param fn Function
local function check_box_members(model, fn)
  if fn.handle and #fn.handle.fields > 0 and list.set(list.pluck(fn.slots, "name")).shared then
    local message = "'shared' is reserved for the generated code; choose another name"
    model.problems:at(fn.declaration, "params", message)
  end
end

--- Reports a function that nobody wrote, and a name that the runtime uses for something else.
---@param model Model
---@param templates table<string, Template>
---@param offered table<string, boolean>
---@param rename fun(template: string, text: string): string
function definitions.check(model, templates, offered, rename)
  local problems, taken = model.problems, taken_names(model, templates, rename)
  local function require_offered(declaration, key, name)
    if name and not offered[name] then
      problems:at(
        declaration,
        key,
        "no C file in the templates' runtime/ defines '%s'%s",
        name,
        text.suggest(name, offered)
      )
    end
  end
  local function require_free(declaration)
    check_against_helpers(model, declaration)
    local name = declaration.name
    if taken[name] or offered["cuh_" .. name] and not model.yielded[name] then
      problems:at(
        declaration,
        nil,
        "the runtime already has %s%s; choose another name",
        model.prefix,
        declaration.name
      )
    end
  end
  for _, declaration in ipairs(model.spec.by_word.step) do
    require_offered(declaration, nil, declaration.name)
  end
  for _, fn in ipairs(model.functions) do
    require_offered(fn.declaration, "body", fn.body and fn.body.name)
    require_offered(fn.declaration, "cached", fn.body and fn.body.cached)
    require_free(fn.declaration)
    check_box_members(model, fn)
  end
  for _, declared in ipairs(list.values(model.declared)) do
    if declared.declaration and model.roles[declared.role] ~= declared then
      require_free(declared.declaration)
    end
  end
  problems:exit_if_any()
end

return definitions
