-- GitHub's annotations, which put a message beside a line of a pull request.
local files = require("util.files")
local host = require("host")
local text = require("util.text")

local github = {}

--- GitHub takes any line that it reads for a command, so what is escaped here can start none.
---@param value string
---@param special string The characters to escape, as the inside of a Lua set.
---@return string
local function escape(value, special)
  local shown = value:gsub("[^\n]+", text.printable)
  return (
    shown:gsub("[" .. special .. "]", function(character)
      return ("%%%02X"):format(character:byte())
    end)
  )
end

---@param level "error"|"warning"|"notice"
---@param place { file: string?, line: integer? } Its file is as seen from the current folder.
---@param message string
---@param title string?
function github.annotate(level, place, message, title)
  local properties = {}
  -- A problem can also be about a revision, a program or one of handlegen's own files.
  if place.file and host.kind(place.file:match("^(.*)/") or place.file) then
    local _, path = files.in_repository(place.file)
    table.insert(properties, "file=" .. escape(path, "%%\n:,"))
    properties[2] = place.line and "line=" .. place.line
  elseif place.file then
    message = ("%s%s: %s"):format(place.file, place.line and ":" .. place.line or "", message)
  end
  table.insert(properties, "title=" .. escape(title or "handlegen", "%%\n:,"))
  io.stdout:write(
    ("::%s %s::%s\n"):format(level, table.concat(properties, ","), escape(message, "%%\n"))
  )
end

return github
