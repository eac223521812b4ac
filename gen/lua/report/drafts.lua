-- Finds create/destroy pairs that the spec does not cover, and drafts their declarations.
local catalogue = require("catalogue.index")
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

--- The spec's type for a raw type: the one that holds this resource already, or the one with a
--- role, or the only one. Several resources share an integer type, so that alone is not enough.
---@param model Model
---@param raw string
---@param resource Resource?
---@return Handle?
local function handle_of(model, raw, resource)
  local holder = list.find(model.functions, function(fn)
    return fn.handle
      and fn.handle.raw.text == raw
      and list.find(fn.lives, function(life)
        return life.entry.resource == resource
      end)
  end)
  local candidates = list.filter(model.handles, function(handle)
    return handle.raw.text == raw and raw:find("^CU")
  end)
  local with_role = list.find(candidates, function(handle)
    return handle.role
  end)
  return holder and holder.handle
    or with_role
    or #candidates == 1 and candidates[1].raw.category == "pointer" and candidates[1]
    or nil
end

--- What is drafted for one raw type.
---@class Proposal
---@field raw string
---@field handle string
---@field texts string[]
---@field makers Signature[]
---@field endings string[]

---@param model Model
---@param raw string
---@param resource Resource?
---@return Proposal? Nil where only a body can make the spec's type.
local function new_draft(model, raw, resource)
  local handle = handle_of(model, raw, resource)
  local name = handle and handle.name
    or raw:gsub("^CU", ""):gsub("^%l", string.upper):gsub("Handle$", "") .. "Handle"
  name = not handle and model.declared[name] and "Other" .. name or name
  local declaration = not handle
    and ('handle "%s" {\n  doc = "A %s.",\n  raw = "%s",\n}'):format(name, raw, raw)
  return not (handle and handle.raw_can_die)
      and { raw = raw, handle = name, texts = list.of(declaration), makers = {}, endings = {} }
    or nil
end

--- Without a catalogue entry, the result is the first argument and lives in everything else.
---@param model Model
---@param draft Proposal
---@param create Signature
---@param entry Entry?
---@param destroy Signature?
local function add_factory(model, draft, create, entry, destroy)
  local params, arguments, kept, lines = {}, {}, {}, {}
  for position, type in ipairs(create.types) do
    local role, name = entry and entry.arguments[position], create.names[position]
    local parent = entry
      and model.catalogue.resources[(entry.parents or entry.draws_on or {})[role]]
    local handle = type.pointers == 0
      and type.base ~= "CUdeviceptr"
      and handle_of(model, type.base, parent)
    name = pcall(reserved.check_variable, name) and name or name:gsub("^_+", "") .. "_value"
    if role == "out" or not entry and position == 1 then
      arguments[position] = type.text == "void **" and "pointer(out)" or "out"
    else
      local direction = type.text == "size_t *" and "out " or ""
      table.insert(
        params,
        ('"%s%s"'):format(direction, ctype.declare(handle and handle.name or type.text, name))
      )
      arguments[position], kept[#kept + 1] =
        name, not entry and handle and '"' .. name .. '"' or nil
    end
  end
  local context = model.roles.context
  if context and (not entry or entry.in_context) then
    table.insert(params, 1, ('"%s h_context"'):format(context.name))
    table.insert(lines, '  context = "h_context",')
  end
  table.insert(lines, ('  create = "%s(%s)",'):format(create.name, table.concat(arguments, ", ")))
  if destroy then
    table.insert(lines, ('  release = "%s(raw)",'):format(destroy.name))
    lines[#lines + 1] = context and '  release_context = "h_context",' or nil
    lines[#lines + 1] = kept[1] and ("  keeps = { %s },"):format(table.concat(kept, ", "))
  end
  local name = snake_case(create.name)
  table.insert(draft.makers, create)
  table.insert(
    draft.texts,
    table.concat(
      list.concat({
        ('factory "%s" {'):format(model.function_named[name] and name .. "_handle" or name),
        ('  doc = "Calls %s.",'):format(create.name),
        ('  returns = "%s",'):format(draft.handle),
        ("  params = { %s },"):format(table.concat(params, ", ")),
      }, lines, { "}" }),
      "\n"
    )
  )
end

--- Whether a name, parameters and the making call are all that a declaration of it needs.
---@param model Model
---@param entry Entry
---@return boolean
local function is_plain(model, entry)
  local resource = entry.resource
  local ending = model.catalogue.endings[resource][1]
  return ending ~= nil
    and model.toolkit.functions[ending.name] ~= nil
    and ending.running_work.value ~= "pulls"
    and not (resource.is_attachment or entry.pushes_context or resource.type == "CUcontext" or entry.name == "cuMemPoolImportPointer")
    and not (ending.needs_context.value and not model.roles.context)
end

---@param model Model
---@param signatures Signature[]
---@param is_wanted fun(signature: Signature): boolean
---@param drafts table<string, Proposal>
local function draft_from_the_catalogue(model, signatures, is_wanted, drafts)
  for _, create in ipairs(list.filter(signatures, is_wanted)) do
    local entry = catalogue.entries_of(model.catalogue, create.name, #create.types)[1]
    if entry and entry.verb == "makes" and is_plain(model, entry) then
      local raw = entry.resource.type
      drafts[raw] = drafts[raw] or new_draft(model, raw, entry.resource)
      if drafts[raw] then
        add_factory(model, drafts[raw], create, entry)
        table.insert(drafts[raw].endings, model.catalogue.endings[entry.resource][1].name)
      end
    end
  end
end

--- Functions that are newer than the catalogue are paired by their names and types.
---@param model Model
---@param signatures Signature[]
---@param is_wanted fun(signature: Signature): boolean
---@param drafts table<string, Proposal>
local function draft_by_names(model, signatures, is_wanted, drafts)
  local unknown = list.filter(signatures, function(signature)
    return not (model.catalogue.entries[signature.name] or catalogue.is_excused(signature.name))
  end)
  for _, destroy in ipairs(unknown) do
    local raw = destroy.types[1]
    local is_destroy = #destroy.types == 1
      and raw.pointers == 0
      and raw.base:find("^CU")
      and has_verb(destroy.name, DESTROY_VERBS)
    for _, create in ipairs(is_destroy and not drafts[raw.text] and unknown or {}) do
      if
        create.types[1].text == raw.text .. " *"
        and has_verb(create.name, CREATE_VERBS)
        and is_wanted(create)
      then
        drafts[raw.text] = drafts[raw.text] or new_draft(model, raw.text)
        add_factory(model, drafts[raw.text], create, nil, destroy)
        table.insert(drafts[raw.text].endings, destroy.name)
      end
    end
  end
end

--- Names the pairs that are newer than the lock. With drafts, it has every uncovered pair.
---@param model Model
---@param scan Scan
---@param old Toolkit?
---@param wants_drafts boolean?
---@return Finding[]
return function(model, scan, old, wants_drafts)
  local signatures, drafts = list.filter_map(list.values(scan.functions), signature_of), {}
  local function is_wanted(signature)
    return not model.driver[signature.name]
      and (wants_drafts or old ~= nil and not old.functions[signature.name])
  end
  local on_new_toolkit = list.merge(model, { toolkit = scan })
  draft_from_the_catalogue(on_new_toolkit, signatures, is_wanted, drafts)
  draft_by_names(on_new_toolkit, signatures, is_wanted, drafts)
  return list.map(list.values(drafts), function(draft)
    local message = "%s and %s are a pair that the spec does not cover"
      .. (wants_drafts and "" or "; --drafts prints its declarations")
    return {
      kind = "new-pair",
      subject = draft.raw,
      message = message:format(
        table.concat(list.pluck(draft.makers, "name"), ", "),
        table.concat(list.unique(draft.endings), ", ")
      ),
      header = findings.header_place(draft.makers[1].locked),
      edit = wants_drafts and table.concat(draft.texts, "\n\n") or nil,
    }
  end)
end
