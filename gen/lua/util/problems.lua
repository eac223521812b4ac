-- Collects what is wrong with the input, so that one run reports all of it.

---@class Problem
---@field file string?
---@field line integer?
---@field message string
---@field order integer?

---@class Problems
---@field private found Problem[]
---@field warnings Problem[] What is worth saying, and stops nothing.
local Problems = {}
Problems.__index = Problems

local MOST_SHOWN = 100

---@return Problems
function Problems.new()
  return setmetatable({ found = {}, warnings = {} }, Problems)
end

--- Ends the command over one piece of bad input.
---@param file string?
---@param line integer?
---@param message string
function Problems.exit_now(file, line, message)
  error({ exit_code = 2, problems = { { file = file, line = line, message = message } } })
end

--- Ends the command because the system failed.
---@param message string
function Problems.exit_on_system_failure(message)
  error({ exit_code = 3, problems = { { message = message } } })
end

--- The line within a declaration of `key`, or of a quoted text such as a call. Where there is no
--- such line, it is the declaration's own.
---@param declaration Declaration
---@param key string?
---@return integer
function Problems.line_of(declaration, key)
  if not key then
    return declaration.line
  end
  local is_key = key:find("^[%a_][%w_]*$") ~= nil
  local source = declaration.source
  if not source.lines then
    source.lines = {}
    for line in (source.text .. "\n"):gmatch("([^\n]*)\n") do
      source.lines[#source.lines + 1] = line
    end
  end
  local last = math.min(declaration.last_line or math.huge, #source.lines, declaration.line + 100)
  local within -- A key that starts no line may be that of an inner table, so it is second choice.
  for number = declaration.line, last do
    local line = source.lines[number]
    if is_key and line:find("^%s*" .. key .. "%s*=") or not is_key and line:find(key, 1, true) then
      return number
    end
    within = within or is_key and line:find("[{,]%s*" .. key .. "%s*=") and number
  end
  return within or declaration.line
end

---@param file string?
---@param line integer?
---@param message string
function Problems:add(file, line, message)
  table.insert(self.found, { file = file, line = line, message = message, order = #self.found })
end

---@param declaration Declaration
---@param key string?
---@param message string
---@return Problem
local function problem_at(declaration, key, message)
  local subject = type(declaration.name) == "string" and declaration.name or declaration.word
  local line = Problems.line_of(declaration, key)
  return { file = declaration.source.path, line = line, message = subject .. ": " .. message }
end

---@param declaration Declaration
---@param key string?
---@param format string
---@param ... any
function Problems:at(declaration, key, format, ...)
  local problem = problem_at(declaration, key, format:format(...))
  self:add(problem.file, problem.line, problem.message)
end

---@param declaration Declaration
---@param key string?
---@param format string
---@param ... any
function Problems:warn(declaration, key, format, ...)
  table.insert(self.warnings, problem_at(declaration, key, format:format(...)))
end

--- Fails the enclosing `check`, and lets the command go on to find other problems. Without a
--- message, the cause is reported elsewhere.
---@param format string?
---@param ... any
---@return any never
function Problems.fail_check(format, ...)
  error({ failed_check = format and format:format(...) or false })
end

--- Runs `work`, and records a `fail_check` in it against `key` of the declaration.
---@param declaration Declaration
---@param key string?
---@param work fun(...)
---@param ... any
---@return boolean passed
function Problems:check(declaration, key, work, ...)
  local passed, failure = pcall(work, ...)
  if not passed then
    if type(failure) ~= "table" or failure.failed_check == nil then
      error(failure, 0)
    elseif failure.failed_check then
      self:at(declaration, key, "%s", failure.failed_check)
    end
  end
  return passed
end

---@return integer
function Problems:count()
  return #self.found
end

--- Ends the command if anything was found.
function Problems:exit_if_any()
  local found = self.found
  if #found == 0 then
    return
  end
  table.sort(found, function(a, b)
    if a.file ~= b.file then
      return (a.file or "") < (b.file or "")
    elseif a.line ~= b.line then
      return (a.line or 0) < (b.line or 0)
    end
    return a.order < b.order
  end)
  local shown = table.move(found, 1, MOST_SHOWN, 1, {})
  if #found > MOST_SHOWN then
    shown[MOST_SHOWN + 1] = { message = ("%d more problems"):format(#found - MOST_SHOWN) }
  end
  error({ exit_code = 2, problems = shown })
end

return Problems
