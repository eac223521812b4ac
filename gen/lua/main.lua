-- Runs a command, and turns whatever stops it into messages and an exit code.
local terminal = require("util.terminal")

---@class Options
---@field command string
---@field spec string
---@field out string
---@field format "text"|"markdown"|"json"|"github"
---@field templates string?
---@field check boolean?
---@field drafts boolean?
---@field lean boolean?
---@field ["allow-downgrade"] boolean?
---@field only string?
---@field workflows string?
---@field depfile string?
---@field driver string?
---@field ["cuda-home"] string?
---@field ["dry-run"] boolean?
---@field devices string?
---@field memory string?
---@field fail string[]?
---@field leaks boolean?
---@field sweep boolean?
---@field [integer] string

---@param failure any
---@return any
local function trace_bugs(failure)
  if type(failure) == "table" and failure.failed_check then
    return { exit_code = 2, problems = { { message = failure.failed_check } } }
  end
  local is_ours = type(failure) == "table" and failure.problems
  return is_ours and failure or debug.traceback(tostring(failure), 2)
end

---@param options Options
---@return integer exit_code
return function(options)
  terminal.annotates = options.format == "github"
  local finished, result = xpcall(require("commands." .. options.command), trace_bugs, options)
  if finished then
    return result
  elseif type(result) ~= "table" then
    io.stderr:write("handlegen: internal error: ", result, "\n")
    return 3
  end
  for _, problem in ipairs(result.problems) do
    terminal.diagnose("error", problem)
  end
  return result.exit_code
end
