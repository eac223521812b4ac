-- The lists of calls that `create`, `call` and `release` take.
local Problems = require("util.problems")
local calls = require("model.calls")
local list = require("util.list")
local text = require("util.text")
local words = require("spec.words")

local call_lists = {}

--- What can stand beside a call, in a table with it.
call_lists.KEYS = {
  undo = words.optional(
    "code",
    "The call that reverses this one if a later call, or the restoration of the context, fails.",
    '"cuMemFree(*ptr)"'
  ),
  if_green = words.optional(
    "code",
    "The call that replaces this one where the context is a green context, which is then not made current.",
    '"cuGreenCtxStreamCreate(out, h_ctx.green_ctx, flags, priority)"'
  ),
  through = words.optional(
    "code",
    "For a library's destroy: the parameter in which the caller passes the address of that function, to say which copy of the library made the object.",
    '"destroy"'
  ),
}

--- Each entry as a table, with its call first.
---@param value string|table
---@return table[]
local function entries_of(value)
  local is_single = type(value) == "string" or #list.keys(value) > 0
  return list.map(is_single and { value } or value --[[@as table]], function(entry)
    return type(entry) == "string" and { entry } or entry
  end)
end

---@param reading Reading
---@param scope Scope
---@param written string
---@return Call
local function parse(reading, scope, written)
  local known = scope.new_locals and #scope.new_locals or 0
  local call = calls.parse(reading.model, scope, written)
  for index = known + 1, scope.new_locals and #scope.new_locals or 0 do
    scope.new_locals[index].given_by = call
  end
  local returns = call.callee.returns
  if returns and returns.text ~= "CUresult" then
    Problems.fail_check(
      "a call must give CUresult or nothing, and %s gives %s",
      call.callee.name,
      returns.text
    )
  end
  return call
end

--- Reads a list of calls. Each problem is reported at the line of its own call.
---@param reading Reading
---@param scope Scope
---@param value string|table
---@param allowed table<string, Key> What may stand beside a call here.
---@param after_each fun(call: Call)? Runs before the call's undo is read.
---@return Call[]
function call_lists.read(reading, scope, value, allowed, after_each)
  local function within(written, work)
    local place = written:find("(", 1, true) and written or ('"%s"'):format(written)
    if not reading.model.problems:check(scope.declaration, place, work) then
      Problems.fail_check()
    end
  end
  return list.map(entries_of(value), function(entry)
    local call
    within(entry[1], function()
      for _, key in ipairs(list.keys(entry)) do
        if not allowed[key] then
          Problems.fail_check("a call cannot have '%s' here%s", key, text.suggest(key, allowed))
        end
      end
      call = parse(reading, scope, entry[1])
      call.through = entry.through and calls.argument(reading.model, scope, entry.through)
    end)
    local function read_beside(key)
      if entry[key] then
        within(entry[key], function()
          call[key] = parse(reading, scope, entry[key])
        end)
      end
    end
    read_beside("if_green")
    if after_each then
      after_each(call)
    end
    read_beside("undo")
    return call
  end)
end

--- These calls, and those that can replace or reverse them.
---@param listed Call[]
---@return Call[]
function call_lists.with_companions(listed)
  local all = {}
  for _, call in ipairs(listed) do
    list.extend(all, list.of(call, call.if_green, call.undo))
  end
  return all
end

--- What these calls ask of the driver, directly or through a step.
---@param listed Call[]
---@return Callee[]
function call_lists.driver_functions(listed)
  local found = {}
  for _, call in ipairs(listed) do
    list.extend(found, call.callee.calls or { not call.callee.api and call.callee or nil })
  end
  return found
end

--- The same, and the libraries' functions among these calls.
---@param listed Call[]
---@return Callee[]
function call_lists.api_functions(listed)
  local found = {}
  for _, call in ipairs(listed) do
    list.extend(found, call.callee.kind == "step" and call.callee.calls or { call.callee })
  end
  return found
end

return call_lists
