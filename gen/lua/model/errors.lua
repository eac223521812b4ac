-- The class of each error code: the spec's word, held against the toolkit's.
local list = require("util.list")
local text = require("util.text")

---@class Errors
---@field declared Declaration[] The sticky, context-fatal and ordinary ones, by number.
---@field by_name table<string, Declaration>
---@field by_number table<integer, Declaration>
---@field waivers table<string, Declaration>
---@field evidence Declaration

---@class Disagreement
---@field kind "code-missing"|"code-renumbered"|"class-changed"|"tables-disagree"
---@field subject string
---@field message string
---@field code Code?
---@field declaration Declaration Where the spec must answer it.
---@field edit string

local errors = {}

---@param spec Spec
---@return Errors
function errors.read(spec)
  ---@type Errors
  local result = {
    declared = {},
    by_name = {},
    by_number = {},
    waivers = {},
    evidence = spec.by_word.evidence[1],
  }
  for _, word in ipairs({ "sticky", "context_fatal", "ordinary" }) do
    for _, declaration in ipairs(spec.by_word[word]) do
      table.insert(result.declared, declaration)
      result.by_name[declaration.name] = declaration
      result.by_number[declaration.settings.number] = declaration
    end
  end
  table.sort(result.declared, function(a, b)
    if a.settings.number ~= b.settings.number then
      return a.settings.number < b.settings.number
    end
    return a.name < b.name
  end)
  for _, waiver in ipairs(spec.by_word.waiver) do
    result.waivers[waiver.name] = waiver
  end
  return result
end

---@param declaration Declaration?
---@return Class
function errors.class_of(declaration)
  return declaration and declaration.word --[[@as Class]] or "ordinary"
end

---@param class string
---@return string
function errors.spell(class)
  return (class:gsub("_", "-"))
end

---@param code Code
---@return string
local function waiver_for(code)
  return ('waiver "%s" { marked = "%s", reason = "TODO" }'):format(code.name, code.class)
end

---@param code Code
---@param declaration Declaration?
---@param new_in integer? The toolkit that brought the code, where that is known.
---@param description string? The driver's.
---@return string
local function declaration_for(code, declaration, new_in, description)
  if code.class == "ordinary" then
    return ('ordinary "%s" { number = %d, reason = "TODO" }'):format(code.name, code.number)
  end
  -- Without a driver to ask, the name's last word is the best guess at its description.
  local keyword = declaration and declaration.settings.keyword
    or description and description:match("^[%w -]*%w")
    or code.name:match("[^_]*$"):lower()
  local since = declaration and declaration.settings.since or not declaration and new_in
  local format = '%s "%s" { number = %d, keyword = "%s"%s }'
  return format:format(
    code.class,
    code.name,
    code.number,
    keyword,
    since and ", since = " .. since or ""
  )
end

---@param spec_errors Errors
---@param toolkit Toolkit
---@param found Disagreement[]
---@param is_older boolean
local function compare_numbers(spec_errors, toolkit, found, is_older)
  local code_named = {}
  for _, code in ipairs(toolkit.driver_codes) do
    code_named[code.name] = code
  end
  for _, declaration in ipairs(spec_errors.declared) do
    local name, number = declaration.name, declaration.settings.number
    local code = code_named[name]
    if not code and not is_older then
      table.insert(found, {
        kind = "code-missing",
        subject = name,
        message = ("the toolkit has no such code%s"):format(text.suggest(name, code_named)),
        declaration = declaration,
        edit = (declaration.settings.since or 0) > toolkit.version
            and ("-- %s is only newer: delete the lock, and run update again"):format(name)
          or "-- delete the declaration of " .. name,
      })
    elseif code and code.number ~= number then
      table.insert(found, {
        kind = "code-renumbered",
        subject = name,
        message = ("its number is %d in the toolkit, and %d in the spec"):format(
          code.number,
          number
        ),
        code = code,
        declaration = declaration,
        edit = ("number = %d"):format(code.number),
      })
    end
  end
end

--- Where the spec and a toolkit's facts differ. An older toolkit may lack what the spec has.
---@param spec_errors Errors
---@param toolkit Toolkit
---@param old Toolkit? The lock that `toolkit` are compared with.
---@param descriptions table<integer, string> A driver's, for suggesting a keyword.
---@return Disagreement[]
function errors.disagreements(spec_errors, toolkit, old, descriptions)
  local is_older = old ~= nil and toolkit.version < old.version
  local old_names = list.set(list.pluck((old or toolkit).driver_codes, "name"))
  local found, driver_class, unsettled = {}, {}, {}
  compare_numbers(spec_errors, toolkit, found, is_older)
  local function is_waived(code, class)
    local waiver = spec_errors.waivers[code.name]
    return code.class == class or waiver and waiver.settings.marked == code.class
  end
  for _, code in ipairs(toolkit.driver_codes) do
    local declaration = spec_errors.by_name[code.name]
    local class = errors.class_of(declaration)
    driver_class[code.number] = class
    if not is_waived(code, class) then
      unsettled[code.number] = code.class
      local message = "its comment marks it %s, and the spec has it %s"
      table.insert(found, {
        kind = "class-changed",
        subject = code.name,
        message = message:format(errors.spell(code.class), errors.spell(class)),
        code = code,
        declaration = declaration or spec_errors.evidence,
        edit = declaration_for(
          code,
          declaration,
          not old_names[code.name] and toolkit.version or nil,
          descriptions[code.number]
        ),
      })
    end
  end
  for _, code in ipairs(toolkit.runtime_codes) do
    local class = driver_class[code.number] or errors.class_of(spec_errors.by_number[code.number])
    -- Settling the driver's code settles a runtime code that says the same.
    if not is_waived(code, class) and unsettled[code.number] ~= code.class then
      local message = "the runtime's comment marks it %s, and the driver's %d is %s"
      table.insert(found, {
        kind = "tables-disagree",
        subject = code.name,
        message = message:format(errors.spell(code.class), code.number, errors.spell(class)),
        code = code,
        declaration = spec_errors.waivers[code.name]
          or spec_errors.by_number[code.number]
          or spec_errors.evidence,
        edit = waiver_for(code),
      })
    end
  end
  return found
end

---@param model Model
function errors.check(model)
  local spec, problems = model.spec, model.problems
  for _, found in ipairs(errors.disagreements(model.errors, model.toolkit, nil, {})) do
    local is_code_declared = found.declaration.name == found.subject
    local subject = is_code_declared and "" or found.subject .. ": "
    local number = found.code and found.code.number
    local twin = list.find(model.toolkit.driver_codes, function(code)
      return code.number == number
    end)
    if not (spec.broken[found.subject] or twin and spec.broken[twin.name]) then
      local hint = found.code and "; settle it with: " .. found.edit or ""
      problems:at(found.declaration, nil, "%s%s%s", subject, found.message, hint)
    end
  end
  local known = {}
  for _, codes in ipairs({ model.toolkit.driver_codes, model.toolkit.runtime_codes }) do
    for _, code in ipairs(codes) do
      known[code.name] = true
    end
  end
  for _, waiver in ipairs(spec.by_word.waiver) do
    if not known[waiver.name] then
      problems:at(waiver, nil, "the toolkit has no such code%s", text.suggest(waiver.name, known))
    end
  end
end

return errors
