-- Messages for a person.
local host = require("host")
local text = require("util.text")

local terminal = {}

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

return terminal
