-- handlegen explain
local Problems = require("util.problems")
local build = require("model.build")
local errors = require("model.errors")
local host = require("host")
local list = require("util.list")
local properties = require("report.properties")
local templates = require("output.templates")
local terminal = require("util.terminal")
local text = require("util.text")

---@param item Item
---@param label string
---@param words string
local function add(item, label, words)
  table.insert(item.properties, { label = label, text = words })
end

---@param model Model
---@param code Code
---@return Item
local function explain_code(model, code)
  local item, waiver = properties.of_code(model, code), model.errors.waivers[code.name]
  local mark = model.errors.evidence.settings[code.class]
  local why = mark and ("its comment in the toolkit says '%s'"):format(mark)
    or "its comment in the toolkit marks no class"
  add(item, "why", why)
  add(item, "reason", item.declaration and item.declaration.settings.reason or "")
  if waiver then
    add(
      item,
      "waived",
      ("that would make it %s. %s"):format(errors.spell(code.class), waiver.settings.reason)
    )
    item.declaration = waiver
  end
  return item
end

---@param model Model
---@param declared Handle|Callback
---@return Item
local function explain_type(model, declared)
  local item = properties.of_type(declared)
  local makers = list.filter(model.functions, function(fn)
    return fn.handle == declared
  end)
  add(item, "comes from", table.concat(list.pluck(makers, "name"), ", "))
  return item
end

--- A number can name a code of the driver and one of the runtime.
---@param model Model
---@param name string
---@return Item[]
local function find(model, name)
  local bare = name:gsub("^" .. model.names.prefix .. "_", "")
  local fn = model.function_named[name] or model.function_named[bare]
  local declared = model.declared[name] or model.declared[bare]
  local found =
    list.of(fn and properties.of_function(fn), declared and explain_type(model, declared))
  for _, codes in ipairs({ model.toolkit.driver_codes, model.toolkit.runtime_codes }) do
    for _, code in ipairs(codes) do
      if
        code.name == name
        or tostring(code.number) == name
        or code.name == "CUDA_ERROR_" .. name
      then
        table.insert(found, explain_code(model, code))
      end
    end
  end
  return found
end

---@param options Options
---@return integer exit_code
return function(options)
  local parts = templates.parts(templates.load(options.templates))
  local model, name = build.from(options.spec, parts), options[1]
  host.end_budget()
  local items = find(model, name)
  if #items == 0 then
    local known = list.set(list.pluck(list.values(properties.all(model)), "name"))
    known[name] = nil
    local hint = name:find("^%d+$") and "" or text.suggest(name, known)
    Problems.exit_now(nil, nil, ("no function, type or error is called '%s'%s"):format(name, hint))
  end
  for index, item in ipairs(items) do
    io.stdout:write(
      index > 1 and "\n" or "",
      terminal.paint(1, "bold", item.kind .. " " .. item.name),
      "\n"
    )
    add(
      item,
      "spec",
      item.declaration and ("%s:%d"):format(item.declaration.source.path, item.declaration.line)
        or ""
    )
    for _, property in ipairs(item.properties) do
      if property.text ~= "" and property.label ~= "parameter names" then
        terminal.say("  %-20s %s", property.label .. ":", property.text)
      end
    end
  end
  return 0
end
