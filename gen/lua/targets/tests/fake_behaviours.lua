-- What the catalogue says that one call does to the objects of the fake driver.
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local text = require("util.text")
local types = require("model.types")

local behaviours = {}

--- As FakeMaking has it.
local MOST_PARENTS = 2

--- The fake remembers what these were made with, since a driver call gives it back.
local IS_ASKED_FOR_ITS_DESCRIPTION =
  list.set({ "array", "memory pool", "mipmapped array", "physical memory" })

--- One variant of a function, while its behaviour is worked out.
---@class Faked
---@field model Model
---@field name string
---@field params CType[]
---@field resource_types table<string, string> The fake's name for each type that is an object.
---@field outputs table<integer, boolean>? For a library's function, the arguments that it fills in.

---@param resource Resource
---@return string
function behaviours.address_of(resource)
  return "&resource_" .. text.identifier(resource.name)
end

---@param faked Faked
---@param type CType
---@return CType
local function resolved(faked, type)
  return (type --[[@as Type]]).resolved or ctype.resolve(type, faked.model.toolkit.types)
end

---@param faked Faked
---@param type CType
---@return boolean
function behaviours.is_record(faked, type)
  local plain = resolved(faked, type)
  return plain.pointers == 0 and (plain.base:find("^struct ") or plain.base:find("^union ")) ~= nil
end

--- The value of the argument that a pattern calls `name`. An array of one stands for its element.
---@param faked Faked
---@param entry Entry
---@param name string
---@return string?
local function word(faked, entry, name)
  local position = catalogue.position(entry, name)
  local type = faked.params[position]
  local is_array = type and type.pointers == 1 and faked.resource_types[type.base]
    or name == "it" and entry.takes_address
  return position and (is_array and "FAKE_FIRST(a%d)" or "(uintptr_t)a%d"):format(position)
end

---@param faked Faked
---@param entry Entry
---@param names string[]
---@return string|false
local function words(faked, entry, names)
  local spelled = list.map(names, function(name)
    return word(faked, entry, name) or "0"
  end)
  return #spelled > 0 and "{" .. table.concat(spelled, ", ") .. "}"
end

--- What a resource's usual ending must repeat. Every making call has these, under one name.
---@param faked Faked
---@param resource Resource
---@return string[]
local function repeated_names(faked, resource)
  local known = faked.model.catalogue
  local making, ending = known.makings[resource][1], known.endings[resource][1]
  return making and ending and catalogue.repeated(making, ending) or {}
end

--- C that tells one set of arguments from another.
---@param faked Faked
---@param entry Entry
---@return string
local function key_of(faked, entry)
  local key = "0"
  for position, type in ipairs(faked.params) do
    if type.text == "const char *" then
      key = ("FAKE_KEY_OF_TEXT(%s, a%d)"):format(key, position)
    elseif entry.arguments[position] ~= "out" and (type.pointers == 0 or type.base == "void") then
      key = ("FAKE_KEY(%s, a%d)"):format(key, position)
    end
  end
  return key
end

---@param fields table<string, string|false|nil>
---@param order string
---@return string[]
function behaviours.members(fields, order)
  return list.filter_map(text.words(order), function(name)
    return fields[name] and (".%s = %s,"):format(name, fields[name])
  end)
end

---@param faked Faked
---@param entry Entry
---@return table
local function making_view(faked, entry)
  local resource, position = entry.resource, catalogue.position(entry, "out")
  local out = faked.params[position]
  local is_made, twice = entry.verb == "makes", entry.made_twice and entry.made_twice.value or "new"
  local flags = faked.params[catalogue.position(entry, "flags")]
  local described = IS_ASKED_FOR_ITS_DESCRIPTION[resource.name]
    and is_made
    and (catalogue.position(entry, "shape") or catalogue.position(entry, "properties"))
  twice = twice == "refused" and "new" or twice
  local type = out and (out.text == "void *" and resource.type or out.text:gsub(" ?%*$", ""))
  local is_number = resource.api ~= "driver"
    and type
    and not (type:find("%*$") or faked.model.toolkit.types[type])
  return {
    how = is_made and "fake_make" or "fake_lend",
    type = type or false,
    value = is_number and "fake_number_of(made)" or "made",
    out = out and (out.text == "void *" and "(%s *)a%d" or "%.0sa%d"):format(type, position)
      or false,
    members = behaviours.members(
      {
        resource = behaviours.address_of(resource),
        in_context = is_made and entry.in_context and "true",
        pushes_context = entry.pushes_context and "true",
        it = word(faked, entry, "it"),
        size = word(faked, entry, "size")
          and (word(faked, entry, "height") and "%s * %s" or "%s"):format(
            word(faked, entry, "size"),
            word(faked, entry, "height")
          ),
        parents = words(
          faked,
          entry,
          table.move(list.keys(entry.parents or {}), 1, MOST_PARENTS, 1, {})
        ),
        draws_on = word(faked, entry, list.keys(entry.draws_on or {})[1] or ""),
        flags = is_made and flags and flags.pointers == 0 and ("(unsigned)a%d"):format(
          catalogue.position(entry, "flags")
        ),
        priority = is_made
          and word(faked, entry, "priority")
          and "a" .. catalogue.position(entry, "priority"),
        device = is_made
          and (faked.params[catalogue.position(entry, "device")] or {}).text == "CUdevice"
          and "&a" .. catalogue.position(entry, "device"),
        description = described and "a" .. described,
        description_size = described and "sizeof *a" .. described,
        repeated = is_made and words(faked, entry, repeated_names(faked, resource)),
        key = (not is_made or twice ~= "new") and key_of(faked, entry),
        is_made_once = twice ~= "new" and "true",
        has_one_owner = twice == "one_owner" and "true",
      },
      "resource in_context pushes_context it size parents draws_on flags priority device description description_size repeated key is_made_once has_one_owner"
    ),
  }
end

---@param faked Faked
---@param entry Entry
---@return string
local function ending_view(faked, entry)
  return ("{%s, %s, FAKE_%s, %s},"):format(
    behaviours.address_of(entry.resource),
    tostring(entry.needs_context.value),
    entry.running_work.value:upper(),
    words(faked, entry, repeated_names(faked, entry.resource)) or "{0}"
  )
end

--- The arguments that must be live objects. A device pointer may point anywhere.
---@param faked Faked
---@return table[]
local function use_views(faked)
  return list.filter_map(faked.params, function(type, position)
    return faked.name ~= "cuCtxGetId"
      and type.pointers == 0
      and faked.resource_types[type.base]
      and type.base ~= "CUdeviceptr"
      and { type = faked.resource_types[type.base], position = position }
  end)
end

---@param faked Faked
---@param position integer
---@return table?
local function library_fill(faked, position)
  local target = types.with_pointers(faked.model, faked.params[position] --[[@as Type]], -1)
  local record = target.library and target.library.record
  if record then
    return record.size and { position = position, bytes = record.size }
  end
  local made = ('(%s)fake_make_unchecked("%s")'):format(
    target.text,
    faked.resource_types[target.written] or target.written
  )
  return target.category ~= "void"
      and { position = position, value = target.category == "pointer" and made or "1" }
    or nil
end

--- The outputs that the catalogue says nothing of: numbers become 1, and objects are made up.
---@param faked Faked
---@param entry Entry?
---@return table[]
local function fill_views(faked, entry)
  return list.filter_map(faked.params, function(type, position)
    if faked.outputs then
      return faked.outputs[position]
        and not (entry and entry.arguments[position] == "out")
        and library_fill(faked, position)
    end
    local target = type.pointers > 0
      and not type.const
      and ctype.make(type.base, false, type.pointers - 1)
    if
      not target
      or entry and (entry.arguments[position] == "out" or entry.arguments[position] == "it")
    then
      return nil
    end
    local plain = resolved(faked, target)
    if
      faked.resource_types[target.text]
      or target.text == "void *"
      or plain.base:find("^struct ") and plain.pointers == 1 and target.pointers == 0
    then
      local object = target.text == "void *" and "CUdeviceptr" or target.text
      return not entry
        and {
          position = position,
          value = ('(%s)fake_make_unchecked("%s")'):format(target.text, object),
        }
    end
    local is_pitch = entry and entry.arguments[position] == "pitch"
    return plain.pointers == 0
      and ctype.BUILTIN[plain.base] == "integer"
      and plain.base ~= "char"
      and { position = position, value = entry and is_pitch and word(faked, entry, "size") or "1" }
  end)
end

---@param faked Faked
---@param is_answered boolean By hand, with nothing left for the catalogue.
---@return table
function behaviours.view(faked, is_answered)
  local known = faked.model.catalogue
  local entries = catalogue.entries_of(known, faked.name, #faked.params)
  local beginning = entries[1] and entries[1].verb ~= "ends" and entries[1] or nil
  local endings = not (is_answered or beginning)
      and entries[1]
      and catalogue.position(entries[1], "it")
      and entries
    or {}
  local other = known.others[faked.name] or {}
  return {
    needs_context = beginning and (beginning.in_context or beginning.needs_context ~= nil)
      or other.needs_context and other.needs_context.value
      or false,
    uses = use_views(faked),
    acts_on_failure = beginning and beginning.gives_on_failure or false,
    making = not is_answered and beginning and making_view(faked, beginning) or false,
    ended = endings[1] and word(faked, endings[1], "it") or false,
    cleared = endings[1] and endings[1].takes_address and "a" .. catalogue.position(
      endings[1],
      "it"
    ) or false,
    endings = list.map(endings, function(entry)
      return ending_view(faked, entry)
    end),
    fills = list.map(is_answered and {} or fill_views(faked, entries[1]), function(fill)
      return list.merge({ bytes = false }, fill)
    end),
  }
end

return behaviours
