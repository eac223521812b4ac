-- What a function's calls make, lend and end, by the catalogue, and the calls that end it again.
local Problems = require("util.problems")
local catalogue = require("catalogue.index")
local list = require("util.list")
local slots = require("model.slots")

--- A resource that one of a function's calls makes or lends.
---@class Life
---@field call Call
---@field entry Entry
---@field subject Argument Where the call puts it, or what it is attached to.

local lives = {}

local MEASURES = list.set({ "size", "height", "alignment", "offset", "memory_offset" })

---@param model Model
---@param call Call
---@param verb string?
---@return Entry[]
function lives.entries(model, call, verb)
  return list.filter(
    catalogue.entries_of(model.catalogue, call.callee.name, #call.arguments),
    function(entry)
      return entry.verb == verb or not verb and entry.verb ~= "ends"
    end
  )
end

--- The argument of a call that its pattern calls `name`.
---@param call Call
---@param entry Entry
---@param name string
---@return Argument?
function lives.argument(call, entry, name)
  return call.arguments[catalogue.position(entry, name)]
end

---@param model Model
---@param call Call
---@return Life?
function lives.begun_by(model, call)
  local entry = lives.entries(model, call)[1]
  local subject = entry
    and (lives.argument(call, entry, "out") or lives.argument(call, entry, "it"))
  return subject and { call = call, entry = entry, subject = subject }
end

--- Fails the check where one of these numbers is passed in the place of another.
---@param call Call
---@param entry Entry
local function check_for_swap(call, entry)
  for position, argument in ipairs(call.arguments) do
    local meant, other = entry.arguments[position], lives.argument(call, entry, argument.text)
    if
      MEASURES[meant]
      and MEASURES[argument.text]
      and other
      and other.value
      and other.text ~= argument.text
    then
      local message = "%s takes its %s as argument %d, and '%s' looks swapped with '%s'"
      Problems.fail_check(message, entry.name, meant, position, argument.text, other.text)
    end
  end
end

--- Fails the check for swapped sizes, and for a literal zero that the driver would always refuse.
---@param model Model
---@param call Call
function lives.check_numbers(model, call)
  for _, entry in ipairs(catalogue.entries_of(model.catalogue, call.callee.name, #call.arguments)) do
    if model.spec.format > 1 then
      check_for_swap(call, entry)
    end
    for _, name in ipairs(list.concat({ "size" }, entry.never_zero or {})) do
      if (lives.argument(call, entry, name) or {}).text == "0" then
        Problems.fail_check("%s always fails with 0 as its %s", entry.name, name)
      end
    end
  end
end

--- The same text for two arguments that have the same value, however each spells it.
---@param fn Function
---@param argument Argument
---@return string
function lives.identity(fn, argument)
  local value = argument.value
  local slot = value and value.origin == "field" and slots.of(fn, value)
  if not value then
    return argument.text
  elseif value.origin == "raw" and fn.raw then
    return lives.identity(fn, fn.raw)
  elseif value.origin == "raw" or value.origin == "out" then
    return "raw"
  elseif slot then
    return lives.identity(fn, slot.source) .. (argument.field and "." .. argument.field.name or "")
  end
  return (value.origin == "field" and "field " or "")
    .. value.name
    .. (argument.field and "." .. argument.field.name or "")
end

--- How a later call names what an earlier one gave or was given.
---@param life Life
---@param wanted Type
---@return string
local function spell_subject(life, wanted)
  local subject = life.subject
  if life.entry.resource.is_attachment then
    return subject.text
  end
  local name = subject.value.origin == "out" and "raw"
    or (subject.operator and "" or "*") .. subject.value.name
  return wanted.text == "void *"
      and subject.type.category == "integer"
      and ("pointer(%s)"):format(name)
    or name
end

--- The text of the call that ends a life, or nil and the argument that only the spec can give.
---@param life Life
---@param ending Entry
---@param params Type[] Of the ending function.
---@param stream string The stream to order it on.
---@return string? call
---@return string? missing
function lives.spell_ending(life, ending, params, stream)
  local arguments = {}
  for position, name in ipairs(ending.arguments) do
    local repeated = lives.argument(life.call, life.entry, name)
    arguments[position] = name == "it"
        and (ending.takes_address and "&" or "") .. spell_subject(life, params[position])
      or name == "stream" and stream
      or repeated and repeated.text
    if not arguments[position] then
      return nil, name
    end
  end
  return ("%s(%s)"):format(ending.name, table.concat(arguments, ", "))
end

--- The entry by which `call` ends this life. It fails the check where the call is meant for that
--- resource and is wrong, and gives nil where it is about something else.
---@param model Model
---@param fn Function
---@param life Life
---@param call Call
---@return Entry?
function lives.ending_by(model, fn, life, call)
  local resource = life.entry.resource
  local ending = list.find(lives.entries(model, call, "ends"), function(entry)
    local it = lives.argument(call, entry, "it")
    return entry.resource == resource
      and (not it or lives.identity(fn, it) == lives.identity(fn, life.subject))
  end)
  if not ending or life.entry.verb ~= "makes" then
    return nil
  end
  for _, name in ipairs(catalogue.repeated(life.entry, ending)) do
    local made, ended =
      lives.argument(life.call, life.entry, name), lives.argument(call, ending, name)
    if made and ended and lives.identity(fn, made) ~= lives.identity(fn, ended) then
      local message = "%s must be given the %s that %s was given, which is '%s' and not '%s'"
      Problems.fail_check(message, ending.name, name, life.entry.name, made.text, ended.text)
    end
  end
  return ending
end

--- The argument that a resource is drawn from, where that must outlast the resource's free.
---@param model Model
---@param life Life
---@return Argument?
function lives.pool_of(model, life)
  local sources = list.merge(life.entry.parents or {}, life.entry.draws_on or {})
  local name = list.find(list.keys(sources), function(candidate)
    return (model.catalogue.resources[sources[candidate]] or {}).outlasts_frees
  end)
  local argument = name and lives.argument(life.call, life.entry, name)
  return argument and argument.value and argument or nil
end

--- "cuMemFreeAsync or cuMemFree"
---@param model Model
---@param resource Resource
---@return string
function lives.endings_of(model, resource)
  return table.concat(list.pluck(model.catalogue.endings[resource], "name"), " or ")
end

return lives
