-- What `update` reads of each library's header, and has to say about it.

local api_entries = require("toolkit.api_entries")
local api_header = require("toolkit.api_header")
local ctype = require("toolkit.ctype")
local files = require("util.files")
local findings = require("report.findings")
local list = require("util.list")
local lock = require("toolkit.lock")
local mentions = require("spec.mentions")
local resources = require("model.resources")
local text = require("util.text")

---@param spec Spec
---@param include string
---@param settings table Of an `api`.
---@return ApiHeader?
local function read_header(spec, include, settings)
  local folder = settings.include_folder
  local home = include:gsub("/targets/[^/]*/include$", "/include"):gsub("/include$", "")
  local folders = folder and { files.join(home, folder), files.join(spec.folder, "../" .. folder) }
    or {}
  return api_header.read(include, settings.header, folders)
end

--- One header can include another's. A name belongs to the API that has it locked, or else to the
--- smallest header that declares it.
---@param name string
---@param headers table<string, ApiHeader>
---@param locked table<string, ApiEntries>
---@return string?
local function owner_of(name, headers, locked)
  local owner = list.find(list.keys(locked), function(api)
    return (locked[api][name] or {}).kind == "function"
  end)
  for _, api in ipairs(owner and {} or list.keys(headers)) do
    local is_smaller = not owner or headers[api].function_count < headers[owner].function_count
    owner = headers[api].entries[name] and is_smaller and api or owner
  end
  return owner
end

---@param spec Spec
---@param headers table<string, ApiHeader>
---@param locked table<string, ApiEntries>
---@return table<string, string[]> By API.
local function wanted_names(spec, headers, locked)
  local wanted = {}
  for _, declaration in ipairs(spec.by_word.api) do
    local settings = declaration.settings
    wanted[declaration.name] = list.concat(
      list.of(settings.status, settings.success, settings.status_name),
      list.keys(settings.statuses or {})
    )
  end
  local naming = list.filter(
    list.concat(spec.declarations, resources.declarations(spec)),
    function(declaration)
      return declaration.word ~= "api" and declaration.word ~= "layer"
    end
  )
  local mentioned = mentions(list.pluck(naming, "settings"))
  for _, name in ipairs(list.keys(mentioned)) do
    local owner = owner_of(name, headers, locked)
    local entry = headers[owner] and (headers[owner].entries[name] or locked[owner][name])
    -- A parameter can have the name of some function of the C library.
    if entry and (entry.kind ~= "function" or mentioned[name] == "called") then
      table.insert(wanted[owner], name)
    end
  end
  return wanted
end

--- Typedefs are spelled out, so that a new name for a type is no change.
---@param entry ApiEntry
---@param entries ApiEntries
---@return string
local function meaning_of(entry, entries)
  local spelled = ("%s(%s) %s %s%s"):format(
    entry.text,
    entry.params or "",
    entry.size,
    entry.alignment,
    entry.fields and " " .. entry.fields or ""
  )
  return (
    spelled
      :gsub("[%w_]+", function(word)
        return entry.kind == "function"
            and (entries[word] or {}).kind == "type"
            and entries[word].text
          or nil
      end)
      :gsub("enum [%w_]+", "enum")
      :gsub("%s*%*", "*")
  )
end

---@param spec Spec
---@param declaration Declaration The API's.
---@param old ApiEntries
---@param new ApiEntries
---@return Finding[]
local function changes(spec, declaration, old, new)
  return list.filter_map(list.values(new), function(entry)
    local before, meaning = old[entry.name], meaning_of(entry, new)
    -- What an older lock did not record of a struct cannot have changed.
    local known = before
      and list.merge(
        { size = entry.size, alignment = entry.alignment, fields = entry.fields },
        before
      )
    local now = entry.kind == "constant" and entry.text or tostring(text.checksum(meaning))
    local is_accepted = list.find(spec.by_word.accept, function(accept)
      return accept.name == entry.name and accept.settings.now == now
    end)
    local kinds =
      { ["function"] = "prototype-changed", type = "layout-changed", constant = "constant-changed" }
    return before
      and meaning_of(known, old) ~= meaning
      and not is_accepted
      and {
        kind = kinds[entry.kind],
        is_decision = true,
        subject = entry.name,
        message = ("the lock has '%s', and the header has '%s'"):format(
          api_entries.row(before),
          api_entries.row(entry)
        ),
        header = findings.header_place(entry),
        spec = findings.spec_place(declaration),
        edit = ('accept "%s" { now = "%s", reason = "TODO" }'):format(entry.name, now),
      }
  end)
end

---@param declaration Declaration
---@param names string[]
---@param old ApiEntries
---@param new ApiEntries
---@return Finding[]
local function removals(declaration, names, old, new)
  return list.filter_map(list.unique(names), function(name)
    return old[name]
      and not new[name]
      and {
        kind = old[name].kind .. "-removed",
        is_decision = true,
        subject = name,
        message = ("%s no longer has it"):format(declaration.settings.header),
        spec = findings.spec_place(declaration),
        edit = ("-- remove the uses of %s"):format(name),
      }
  end)
end

--- An operation such as cudnnSetTensor takes more than an option and its value.
local MOST_PARAMETERS_OF_A_SETTER = 3

---@param entry ApiEntry
---@param header ApiHeader
---@param type string
---@return boolean
local function is_setter_of(entry, header, type)
  local getter, count = entry.name:gsub("Set%f[%u_%z]", "Get")
  getter = count > 0 and getter or entry.name:gsub("%f[%w]set%f[%W]", "get")
  local params = entry.kind == "function"
      and getter ~= entry.name
      and ctype.parse_list(entry.params)
    or {}
  return params[1] ~= nil
    and params[1].text == type
    and (#params <= MOST_PARAMETERS_OF_A_SETTER or header.entries[getter] ~= nil)
end

--- What a reused object's next user would inherit from its last.
---@param spec Spec
---@param headers table<string, ApiHeader>
---@param wanted table<string, string[]> The names that the spec has of each API.
---@param shipped_apis table<string, ApiEntries>
---@return Finding[]
local function setters_without_reset(spec, headers, wanted, shipped_apis)
  local found, accepted = {}, list.set(list.pluck(spec.by_word.accept, "name"))
  for _, declaration in ipairs(spec.by_word.resource) do
    local settings = declaration.settings
    local header, named =
      settings.reset_by and headers[settings.api], list.set(wanted[settings.api] or {})
    -- A shipped family has functions that the spec may not use, such as one that sets a workspace.
    local shipped = declaration.source.is_shipped and shipped_apis[settings.api] or {}
    for _, entry in ipairs(header and list.values(header.entries) or {}) do
      if
        is_setter_of(entry, header, settings.type)
        and not (named[entry.name] or shipped[entry.name] or accepted[entry.name])
      then
        table.insert(found, {
          kind = "setter-added",
          is_decision = true,
          subject = entry.name,
          message = ("a reused %s would pass this setting on. Add the call that sets its default to 'reset_by', or accept it"):format(
            declaration.name
          ),
          header = findings.header_place(entry),
          spec = findings.spec_place(declaration),
          edit = ('accept "%s" { now = "not reset", reason = "TODO" }'):format(entry.name),
        })
      end
    end
  end
  return found
end

--- The names that some releases of a library lack, and that the layer can do without.
---@param spec Spec
---@return table<string, any>
local function optional_names(spec)
  local lists = list.pluck(list.pluck(resources.declarations(spec), "settings"), "reset_by")
  for _, statuses in ipairs(list.pluck(list.pluck(spec.by_word.api, "settings"), "statuses")) do
    table.insert(lists, list.keys(statuses))
  end
  return mentions(lists)
end

--- An older toolkit only adds to the entries, and what it lacks is no removal.
---@param spec Spec
---@param include string
---@param locked table<string, ApiEntries>
---@param is_older boolean
---@return table<string, ApiEntries> entries As the lock will have them.
---@return Finding[]
return function(spec, include, locked, is_older)
  local headers, known, entries, found = {}, {}, {}, {}
  local shipped, optional = lock.shipped_apis(), optional_names(spec)
  for _, declaration in ipairs(spec.by_word.api) do
    local name = declaration.name
    headers[name] = read_header(spec, include, declaration.settings)
    known[name] = locked[name] or shipped[name] or {}
  end
  local wanted = wanted_names(spec, headers, known)
  for _, declaration in ipairs(spec.by_word.api) do
    local name = declaration.name
    if headers[name] then
      local old, new = locked[name] or {}, api_header.measure(headers[name], include, wanted[name])
      local required = list.filter(wanted[name], function(one)
        return not optional[one]
      end)
      local lacks_some = list.find(wanted[name], function(one)
        return optional[one] and not new[one]
      end)
      list.extend(found, changes(spec, declaration, old, new))
      list.extend(found, is_older and {} or removals(declaration, required, old, new))
      entries[name] = is_older and list.merge(new, known[name])
        or lacks_some and list.merge(known[name], new)
        or new
    else
      entries[name] = next(known[name]) and known[name] or nil
      table.insert(found, {
        kind = "header-missing",
        subject = name,
        message = ("%s was not found, so the lock keeps what it has of it"):format(
          declaration.settings.header
        ),
        spec = findings.spec_place(declaration),
      })
    end
  end
  return entries, list.extend(found, setters_without_reset(spec, headers, wanted, shipped))
end
