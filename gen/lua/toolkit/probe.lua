-- Asks a real libcuda what it knows, through a small program that is compiled for the purpose.
local compiler = require("toolkit.compiler")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local terminal = require("util.terminal")

---@class DriverProbe
---@field version integer
---@field names table<integer, string>
---@field strings table<integer, string>
---@field resolved table<string, boolean>

---@param folder string An empty one, so that no header of the project can stand in for the system's.
---@param driver string
---@param input string
---@return string? answers
---@return string? why
local function build_and_run(folder, driver, input)
  local source, program = host.embedded("gen/probe/")["ask_driver.c"], folder .. "/ask_driver"
  local built, _, errors =
    host.finish(compiler.start(folder, { "-w", "-o", program, "-", "-ldl" }, source))
  if not built then
    return nil, "the C compiler cannot build a program: " .. (errors:match("[^\n]+") or "")
  end
  local process, why = host.start({ program, driver }, input)
  if not process then
    return nil, "cannot run " .. why
  end
  local succeeded, answers = host.finish(process --[[@as userdata]])
  return succeeded and answers or nil, "it crashed when it was asked"
end

---@param answers string
---@return DriverProbe? probe
---@return string? why
local function read_answers(answers)
  local probe = { names = {}, strings = {}, resolved = {} }
  for kind, rest in answers:gmatch("(%l+) ([^\n]*)") do
    local code, words = rest:match("^(%d+) (.*)")
    if kind == "refused" then
      return nil, rest
    elseif kind == "version" then
      probe.version = math.tointeger(tonumber(rest))
    elseif kind == "resolved" then
      probe.resolved[rest] = true
    elseif code and (kind == "names" or kind == "strings") then
      probe[kind][tonumber(code) or 0] = words
    end
  end
  return probe.version and probe or nil, "it does not answer"
end

---@param driver string A path, or a name for the loader.
---@param used Callee[]
---@param is_optional boolean Having no such driver is then no news, but any other failure is.
---@return DriverProbe? probe
---@return string? why
return function(driver, used, is_optional)
  local pins = list.map(used, function(callee)
    return ("%s %d\n"):format(callee.name, callee.variant.version)
  end)
  local folder = files.make_temporary_folder()
  local answers, why = build_and_run(folder, driver, table.concat(pins))
  files.remove_flat_folder(folder)
  if answers then
    return read_answers(answers)
  elseif is_optional then
    terminal.diagnose("warning", { file = driver, message = "this driver was not asked: " .. why })
  end
  return nil, why
end
