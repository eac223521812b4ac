-- Finds create/destroy pairs that the spec does not cover, and drafts their declarations.
local ctype = require("toolkit.ctype")
local findings = require("report.findings")
local list = require("util.list")
local lock = require("toolkit.lock")
local reserved = require("spec.reserved")

local DESTROY_VERBS = { "Destroy", "Unload", "Free", "Release", "Unregister" }
local CREATE_VERBS = { "Create", "Load", "Import", "Reserve", "Register", "Alloc", "Open" }

---@class Signature
---@field locked LockedFunction
---@field name string
---@field types CType[]
---@field names string[]

---@param name string
---@param verbs string[]
---@return boolean
local function has_verb(name, verbs)
  return list.find(verbs, function(verb)
    return name:find(verb, 3, true)
  end) ~= nil
end

---@param name string
---@return string
local function snake_case(name)
  return (name:gsub("^cu", ""):gsub("(%l)(%u)", "%1_%2"):gsub("(%u)(%u%l)", "%1_%2"):lower())
end

---@param locked LockedFunction
---@return Signature?
local function signature_of(locked)
  local variant = not locked.deprecated and lock.variant(locked, locked.selected)
  local types = variant and ctype.parse_list(variant.params)
  local _, names = ctype.parse_list(locked.written or "")
  return types
      and types[1]
      and { locked = locked, name = locked.name, types = types, names = names }
    or nil
end

---@param model Model
---@param raw string
---@return Handle?
local function handle_of(model, raw)
  return raw:find("^CU")
      and list.find(model.handles, function(handle)
        return handle.raw.text == raw
      end)
    or nil
end

---@class Draft
---@field params string[]
---@field arguments string[]
---@field kept string[]

---@param model Model
---@param create Signature
---@param parent string? The raw type of a handle that is drafted with this one.
---@param parent_name string?
---@return Draft
local function draft_inputs(model, create, parent, parent_name)
  ---@type Draft
  local draft = { params = {}, arguments = { "out" }, kept = {} }
  for position = 2, #create.types do
    local type, name = create.types[position], create.names[position]
    local handle = type.pointers == 0 and handle_of(model, type.base)
    local handle_name = handle and handle.raw.category == "pointer" and handle.name
      or type.text == parent and parent_name
    name = pcall(reserved.check_variable, name) and name or name:gsub("^_+", "") .. "_value"
    table.insert(draft.params, '"' .. ctype.declare(handle_name or type.text, name) .. '"')
    table.insert(draft.arguments, name)
    draft.kept[#draft.kept + 1] = handle_name and '"' .. name .. '"' or nil
  end
  return draft
end

---@param create Signature
---@param handle_name string
---@param draft Draft
---@param ending string[]
---@return string
local function factory_text(create, handle_name, draft, ending)
  local lines = {
    ('factory "%s" {'):format(snake_case(create.name)),
    ('  doc = "Calls %s.",'):format(create.name),
    ('  returns = "%s",'):format(handle_name),
    ("  params = { %s },"):format(table.concat(draft.params, ", ")),
    ('  create = "%s(%s)",'):format(create.name, table.concat(draft.arguments, ", ")),
  }
  list.extend(lines, ending)
  lines[#lines + 1] = #draft.kept > 0
      and ("  keeps = { %s },"):format(table.concat(draft.kept, ", "))
    or nil
  return table.concat(lines, "\n") .. "\n}"
end

---@param model Model
---@param raw string
---@return string name
---@return string? declaration Nil where the spec has the type.
local function handle_for(model, raw)
  if handle_of(model, raw) then
    return handle_of(model, raw).name
  end
  local name = raw:gsub("^CU", ""):gsub("^%l", string.upper):gsub("Handle$", "") .. "Handle"
  return name, ('handle "%s" {\n  doc = "A %s.",\n  raw = "%s",\n}'):format(name, raw, raw)
end

--- Lookups of the form `cuXGetY(Y *, X, const char *)`, whose result lives inside an X.
---@param model Model
---@param signatures Signature[]
---@param raw string
---@param handle_name string
---@return string[]
local function lookup_texts(model, signatures, raw, handle_name)
  local texts = {}
  for _, lookup in ipairs(signatures) do
    local types = lookup.types
    if
      #types == 3
      and types[2].text == raw
      and types[3].text == "const char *"
      and types[1].pointers == 1
    then
      local name, declaration = handle_for(model, types[1].base)
      texts[#texts + 1] = declaration
      local ending = { ('  no_release = "It is part of its %s.",'):format(raw) }
      texts[#texts + 1] =
        factory_text(lookup, name, draft_inputs(model, lookup, raw, handle_name), ending)
    end
  end
  return texts
end

---@param model Model
---@param signatures Signature[]
---@param creates Signature[]
---@param destroy Signature
---@return string
local function family_text(model, signatures, creates, destroy)
  local raw = destroy.types[1].text
  local handle_name, declaration = handle_for(model, raw)
  local texts, context = list.of(declaration), model.roles.context
  for _, create in ipairs(creates) do
    local draft = draft_inputs(model, create)
    local ending = { ('  release = "%s(raw)",'):format(destroy.name) }
    -- Most resources belong to the current context; where one does not, this only costs a switch.
    if context and handle_name ~= context.name then
      table.insert(draft.params, 1, ('"%s h_context"'):format(context.name))
      table.insert(draft.kept, 1, '"h_context"')
      table.insert(ending, 1, '  context = "h_context",')
      table.insert(ending, '  release_context = "h_context",')
    end
    table.insert(texts, factory_text(create, handle_name, draft, ending))
  end
  return table.concat(
    list.extend(texts, declaration and lookup_texts(model, signatures, raw, handle_name) or {}),
    "\n\n"
  )
end

--- `old` is the lock to compare with. Without one, every uncovered pair is new.
---@param model Model
---@param scan Scan
---@param old Facts?
---@return Finding[]
return function(model, scan, old)
  local function is_new(signature)
    return not (old and old.functions[signature.name])
  end
  if not list.find(list.values(scan.functions), is_new) then
    return {}
  end
  local signatures = list.filter_map(list.values(scan.functions), signature_of)
  return list.filter_map(signatures, function(destroy)
    local raw = destroy.types[1]
    local is_object = #destroy.types == 1
      and raw.pointers == 0
      and raw.base:find("^CU")
      and raw.base ~= "CUdevice"
    if not (is_object and has_verb(destroy.name, DESTROY_VERBS)) then
      return nil
    end
    local creates = list.filter(signatures, function(create)
      return create.types[1].text == raw.text .. " *"
        and has_verb(create.name, CREATE_VERBS)
        and not create.name:find("PrimaryCtx")
        and not model.driver[create.name]
        and (is_new(create) or is_new(destroy))
    end)
    local owner = handle_of(model, raw.text)
    -- A type that the spec covers was destroyed some way; only one with a single way is safe.
    local is_ambiguous = raw.base == "CUdeviceptr" or owner and owner.raw_can_die
    return #creates > 0
      and not is_ambiguous
      and {
        kind = "new-pair",
        subject = raw.text,
        message = ("%s and %s are a pair that the spec does not cover"):format(
          table.concat(list.pluck(creates, "name"), ", "),
          destroy.name
        ),
        header = findings.header_place(creates[1].locked),
        edit = family_text(model, signatures, creates, destroy),
      }
  end)
end
