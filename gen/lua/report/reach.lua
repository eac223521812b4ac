-- The names of CUDA's types and constants that a layer uses, each with a place where it does.
local Problems = require("util.problems")
local findings = require("report.findings")
local host = require("host")
local list = require("util.list")

---@class Use
---@field place Place
---@field is_certain boolean It is surely CUDA's. Hand-written C has such names of its own too.
---@field is_guarded boolean? Its file tests CUDA_VERSION, and so may do without it.
---@field needs_layout boolean? It is a struct that is passed or held by value.

--- The words whose values are C, and the keys within them that are sentences all the same.
local WORDS_WITH_C = list.set({ "handle", "callback", "step" })
local PROSE = list.set({ "doc", "no_release", "origin", "python" })

---@param uses table<string, Use>
---@param declaration Declaration
---@param value any
local function gather(uses, declaration, value)
  if type(value) == "table" then
    for _, key in ipairs(list.keys(value)) do
      gather(uses, declaration, not PROSE[key] and value[key])
    end
    for _, item in ipairs(value) do
      gather(uses, declaration, item)
    end
  elseif type(value) == "string" then
    for _, rest in ipairs(host.scan_names(value, "CU")) do
      local name, place = "CU" .. rest, findings.spec_place(declaration)
      place.line = Problems.line_of(declaration, value:find("^[%w_]*$") and '"' .. value or value)
      uses[name] = uses[name] or { place = place, is_certain = true }
    end
  end
end

---@param uses table<string, Use>
---@param template Template
local function gather_from_c(uses, template)
  local code = template.text:gsub("/%*.-%*/", function(comment)
    return (comment:gsub("[^\n]", ""))
  end)
  for _, rest in ipairs(host.scan_names(code, "CU")) do
    local name = "CU" .. rest
    if not uses[name] then
      local _, lines_before = code:sub(1, (code:find(name .. "%f[^%w_]"))):gsub("\n", "")
      uses[name] = { place = { file = template.path, line = lines_before + 1 }, is_certain = false }
      uses[name].is_guarded = code:find("CUDA_VERSION", 1, true) ~= nil
    end
  end
end

---@param model Model
---@param templates table<string, Template>
---@return table<string, Use>
return function(model, templates)
  local uses = {}
  for _, declaration in ipairs(model.spec.declarations) do
    if WORDS_WITH_C[declaration.word] or model.function_named[declaration.name] then
      gather(uses, declaration, declaration.settings)
    end
  end
  for _, callee in ipairs(list.values(model.driver)) do
    for _, type in ipairs(callee.params) do
      uses[type.base] = uses[type.base] or { place = findings.use_of(callee), is_certain = true }
    end
  end
  for _, name in ipairs(list.keys(templates)) do
    local part = name:match("^runtime/([^/]+)/[^/]*$")
    if name:find("^runtime/.*%.[ch]$") and (model.included[part] or not name:find("/.*/")) then
      gather_from_c(uses, templates[name])
    end
  end
  for _, fn in ipairs(model.functions) do
    for _, value in ipairs(list.concat(fn.params, fn.locals)) do
      if value.type.category == "record" and uses[value.type.base] then
        uses[value.type.base].needs_layout = true
      end
    end
  end
  for name in pairs(model.declared) do
    uses[name] = nil
  end
  return uses
end
