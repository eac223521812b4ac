-- Runs the C compiler on a toolkit's headers. Nothing that it compiles is ever run.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")
local text = require("util.text")

local compiler = {}

--- The compiler runs beside whatever the caller does next.
---@param include string
---@param arguments string[]
---@param input string?
---@return userdata
function compiler.start(include, arguments, input)
  local command = text.words(os.getenv("CC") or "")
  command[1] = command[1] or "cc"
  list.extend(command, list.concat({ "-x", "c", "-I", include }, arguments))
  local process, why = host.start(command, input)
  if not process then
    Problems.exit_on_system_failure("cannot start the C preprocessor (set CC): " .. why)
  end
  return process --[[@as userdata]]
end

--- Gives its output, or ends the command with its first error.
---@param process userdata
---@return string
function compiler.finish(process)
  local succeeded, output, errors = host.finish(process)
  local file, line, why = ("\n" .. errors):match("\n([^\n]-):(%d+):[%d:]* [%a ]*error: ([^\n]*)")
  -- A compiler that cannot write its output blames the line that it had reached.
  local is_full = file and (why:find("writing") or why:find("closing") or why:find("IO failure"))
  if not succeeded and file and not is_full then
    Problems.exit_now(file, math.tointeger(tonumber(line)), why)
  elseif not succeeded then
    Problems.exit_on_system_failure(
      "the C compiler failed: " .. (errors:match("[^\n]+") or "no message")
    )
  end
  return output
end

--- The values of constant expressions, which are read from an array in the assembly.
---@param include string
---@param expressions string[]
---@param header string
---@param flags string[]?
---@return integer[]
function compiler.evaluate(include, expressions, header, flags)
  -- The last element is not zero, since a compiler may write trailing zeros in another way.
  local source =
    "#include <stddef.h>\n#include <%s>\nconst long long handlegen_values[] = {\n%s1};\n"
  local elements = list.map(expressions, function(expression)
    return ("(long long)(%s),\n"):format(expression)
  end)
  local arguments =
    list.concat(flags or {}, { "-S", "-g0", "-w", "-fno-lto", "-fno-sanitize=all", "-o", "-", "-" })
  local assembly = compiler.finish(
    compiler.start(include, arguments, source:format(header, table.concat(elements)))
  )
  -- The header may define data of its own, before the array or after it.
  local values, from_label = {}, assembly:match("\nhandlegen_values:(.*)") or ""
  for directive, digits in from_label:gmatch("\n%s*%.(%w+)%s+(%-?%d+)") do
    if (directive == "quad" or directive == "xword") and #values <= #expressions then
      values[#values + 1] = math.tointeger(tonumber(digits))
    end
  end
  if #values ~= #expressions + 1 then
    Problems.exit_on_system_failure("cannot read the assembly of the C compiler (set CC)")
  end
  return values
end

return compiler
