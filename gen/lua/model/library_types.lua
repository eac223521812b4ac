-- How the layer spells a library's types. It includes no library's header, so a typedef gives way
-- to what it stands for, which a compiler takes for the same type.

local ctype = require("toolkit.ctype")
local list = require("util.list")

---@class LibraryType
---@field resolved CType
---@field spelled string
---@field driver_name string? The driver's own name for the same type.
---@field tag string? The struct that C must have heard of.
---@field record ApiEntry? For a struct that is passed by value.

---@param model Model
---@param definition string
---@return string?
local function driver_name_of(model, definition)
  return list.find(
    definition:find("^struct CU.*%*$") and list.keys(model.toolkit.types) or {},
    function(name)
      return model.toolkit.types[name] == definition
    end
  )
end

--- Nil for a type that is no library's.
---@param model Model
---@param written CType
---@return LibraryType?
return function(model, written)
  local api = not model.toolkit.types[written.base] and model.api_of[written.base]
  local entry = api and api.entries[written.base]
  local is_tag = written.base:find("^struct ") and next(model.api_of) and written.pointers > 0
  if is_tag then
    return { resolved = written, spelled = written.text, tag = written.base }
  elseif not entry or entry.kind ~= "type" then
    return nil
  end
  local definition = assert(ctype.parse((entry.text:gsub("^record ", "struct "))))
  local resolved =
    ctype.make(definition.base, written.const, written.pointers + definition.pointers)
  local is_anonymous = entry.text:find("^record ") or entry.text:find("^union ")
  local is_record = is_anonymous or definition.base:find("^struct ")
  if is_record and resolved.pointers == 0 then
    return {
      resolved = resolved,
      spelled = ("%s%s_bytes"):format(model.prefix, entry.name),
      record = entry,
    }
  end
  local base = is_anonymous and "void" or definition.base:gsub("^enum .*", "int")
  return {
    resolved = resolved,
    spelled = ctype.make(base, written.const and definition.pointers == 0, resolved.pointers).text,
    driver_name = driver_name_of(model, entry.text),
    tag = base:find("^struct ") and base or nil,
  }
end
