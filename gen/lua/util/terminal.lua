-- Messages for a person.
local github = require("util.github")
local host = require("host")
local text = require("util.text")

local terminal = {}

--- Whether errors and warnings are written as GitHub's annotations.
terminal.annotates = false

local COLOURS = { red = "1;31", green = "32", yellow = "1;33", bold = "1" }

---@param descriptor integer
---@param colour "red"|"green"|"yellow"|"bold"
---@param words string
---@return string
function terminal.paint(descriptor, colour, words)
  local wanted = (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb"
  if wanted and host.is_terminal(descriptor) then
    return ("\27[%sm%s\27[0m"):format(COLOURS[colour], words)
  end
  return words
end

---@param severity "error"|"warning"
---@param problem Problem
function terminal.diagnose(severity, problem)
  if terminal.annotates then
    github.annotate(severity, problem, problem.message)
    return
  end
  local place = problem.file or "handlegen"
  if problem.line then
    place = place .. ":" .. problem.line
  end
  local label = terminal.paint(2, severity == "error" and "red" or "yellow", severity .. ":")
  io.stderr:write(text.printable(place), ": ", label, " ", text.printable(problem.message), "\n")
end

---@param warnings Problem[]
function terminal.warn(warnings)
  for _, warning in ipairs(warnings) do
    terminal.diagnose("warning", warning)
  end
end

---@param format string
---@param ... any
function terminal.say(format, ...)
  io.stdout:write(text.printable(format:format(...)), "\n")
end

--- A command to suggest, with those of this run's folders that are not the defaults.
---@param words string
---@param options Options
---@param folders string[] The names of the options that it takes.
---@return string
function terminal.command(words, options, folders)
  local command = "handlegen " .. words
  for _, name in ipairs(folders) do
    local value = options[name] --[[@as string?]]
    if value and (value ~= name or name == "templates") then
      local quoted = value:find("[^%w_./-]") and "'" .. value:gsub("'", "'\\''") .. "'" or value
      command = ("%s --%s %s"):format(command, name, quoted)
    end
  end
  return command
end

return terminal
