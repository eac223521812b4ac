-- Reads the facts of an installed toolkit.
local Problems = require("util.problems")
local compiler = require("toolkit.compiler")
local host = require("host")
local list = require("util.list")
local read_explanations = require("toolkit.explanations")
local read_prototypes = require("toolkit.prototypes")

---@class Scan: Toolkit
---@field include string
---@field declarations ScannedDeclaration[]
---@field unreadable table<string, ScannedDeclaration>

local scan = {}

--- Starts the preprocessor, which runs beside whatever the caller does next.
---@param include string
---@return userdata
function scan.start(include)
  return compiler.start(include, { "-E", "-dD", include .. "/cudaTypedefs.h" })
end

---@param path string
---@param first string
---@param evidence table<Class, string>
---@return Code[]
local function read_codes(path, first, evidence)
  local seen = {}
  return list.map(read_explanations(path, first), function(code)
    local class = code.text:find(evidence.sticky, 1, true) and "sticky"
      or code.text:find(evidence.context_fatal, 1, true) and "context_fatal"
      or "ordinary"
    if seen[code.number] then
      Problems.exit_now(
        path,
        code.line,
        ("%s repeats the number %d"):format(code.name, code.number)
      )
    end
    seen[code.number] = true
    return { name = code.name, number = code.number, class = class, file = path, line = code.line }
  end)
end

---@param include string
---@param process userdata From `scan.start`.
---@param evidence table<Class, string>
---@return Scan
function scan.finish(include, process, evidence)
  local driver_codes = read_codes(include .. "/cuda.h", "CUDA_SUCCESS", evidence)
  local runtime_codes = read_codes(include .. "/driver_types.h", "cudaSuccess", evidence)
  local declarations = host.scan_declarations(compiler.finish(process), "cuda")
  local found = read_prototypes(declarations)
  if not found.version then
    Problems.exit_now(include .. "/cuda.h", 1, "the header does not define CUDA_VERSION")
  elseif found.version < 12000 then
    local message = "the layer needs toolkit 12.0 or later, and this is %d.%d"
    local major, minor = math.floor(found.version / 1000), math.floor(found.version % 1000 / 10)
    Problems.exit_now(include .. "/cuda.h", nil, message:format(major, minor))
  end
  return {
    include = include,
    declarations = declarations,
    version = found.version,
    driver_codes = driver_codes,
    runtime_codes = runtime_codes,
    types = found.types,
    functions = found.functions,
    unreadable = found.unreadable,
    apis = {},
  }
end

return scan
