-- The options of `handlegen fake`, checked and in the form that the stand-in driver reads.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")
local text = require("util.text")

--- As FAKE_MOST_DEVICES has it.
local MOST_DEVICES = 32
local OUT_OF_MEMORY = 2
local UNITS = { [""] = 1, K = 2 ^ 10, M = 2 ^ 20, G = 2 ^ 30, T = 2 ^ 40 }

---@class Failure
---@field name string
---@field n integer
---@field code integer

---@class FakeSettings
---@field devices integer?
---@field memory integer?
---@field failures Failure[]
---@field leaks boolean

local settings = {}

---@param format string
---@param ... any
local function refuse(format, ...)
  Problems.exit_now(nil, nil, format:format(...))
end

--- The names of the driver's functions and the numbers of its codes. The stand-in is built from
--- the lock of the default spec.
---@return table<string, boolean>, table<string, integer>
local function read_lock()
  local lock = host.embedded("spec/")["toolkit.lock.lua"]
  local functions, codes = {}, {}
  for name in lock:match("\ndriver_functions {(.-)\n}"):gmatch('"(cu[%w_]+) ') do
    functions[name] = true
  end
  for number, name in lock:match("\ndriver_codes {(.-)\n}"):gmatch('"(%d+) (CUDA_ERROR_[%w_]+)') do
    codes[name] = math.tointeger(number)
  end
  return functions, codes
end

---@param written string
---@return Failure
local function read_failure(written)
  local call, code = written:match("^([^=]*)=?(.*)")
  local name, n = call:match("^([^:]*):?(.*)")
  local functions, codes = read_lock()
  name = name:gsub("_pt[sd][zs]$", ""):gsub("_v%d+$", "")
  if not functions[name] then
    refuse("--fail: the driver has no function '%s'%s", name, text.suggest(name, functions))
  elseif
    name == "cuGetProcAddress"
    or name == "cuGetExportTable"
    or name == "cuDriverGetVersion"
  then
    refuse("--fail: %s loads the driver, and cannot be failed", name)
  end
  local count = call:find(":") and (n:find("^%d+$") and math.tointeger(tonumber(n)) or 0) or 1
  if count < 1 then
    refuse("--fail: calls are counted from 1, so '%s' names none", n)
  end
  local number = not written:find("=") and OUT_OF_MEMORY
    or codes[code]
    or codes["CUDA_ERROR_" .. code]
  for _, known in pairs(codes) do
    number = number or tostring(known) == code and known
  end
  if not number then
    refuse("--fail: '%s' is neither the name nor the number of an error", code)
  end
  return { name = name, n = count, code = number or 0 }
end

---@param written string
---@return integer
local function read_size(written)
  local number, unit = written:upper():match("^(%d+%.?%d*)([KMGT]?)I?B?$")
  local bytes = number and math.tointeger(math.floor(tonumber(number) * UNITS[unit]))
  if not bytes or bytes < 1 then
    refuse("--memory is a number of bytes, such as 4096, 1M or 16G, not '%s'", written)
  end
  return bytes or 0
end

---@param options Options
---@return FakeSettings
function settings.read(options)
  local devices = options.devices
    and options.devices:find("^%d+$")
    and math.tointeger(tonumber(options.devices))
  if options.devices and not (devices and devices <= MOST_DEVICES) then
    refuse("--devices is a number from 0 to %d, not '%s'", MOST_DEVICES, options.devices)
  end
  return {
    devices = devices or nil,
    memory = options.memory and read_size(options.memory),
    failures = list.map(options.fail or {}, read_failure),
    leaks = options.leaks or options.sweep or false,
  }
end

---@param chosen FakeSettings
---@param call { name: string, n: integer }
---@return FakeSettings
function settings.failing(chosen, call)
  local failure = { name = call.name, n = call.n, code = OUT_OF_MEMORY }
  return list.merge(chosen, { failures = list.concat(chosen.failures, { failure }) })
end

---@param chosen FakeSettings
function settings.export(chosen)
  host.set_variable("HANDLEGEN_FAKE_DEVICES", chosen.devices and tostring(chosen.devices))
  host.set_variable("HANDLEGEN_FAKE_MEMORY", chosen.memory and tostring(chosen.memory))
  host.set_variable("HANDLEGEN_FAKE_LEAKS", chosen.leaks and "1" or nil)
  host.set_variable(
    "HANDLEGEN_FAKE_FAIL",
    table.concat(list.map(chosen.failures, function(failure)
      return ("%s %d %d "):format(failure.name, failure.n, failure.code)
    end))
  )
end

---@param word string
---@return string
local function quoted(word)
  return word:find("^[%w_@%%+=:,./-]+$") and word or "'" .. word:gsub("'", "'\\''") .. "'"
end

--- The command line that runs a program with these settings.
---@param chosen FakeSettings
---@param program string[]
---@return string
function settings.command(chosen, program)
  local words = list.of(
    "handlegen fake",
    chosen.devices and "--devices " .. chosen.devices,
    chosen.memory and "--memory " .. chosen.memory,
    chosen.leaks and "--leaks"
  )
  for _, failure in ipairs(chosen.failures) do
    local code = failure.code ~= OUT_OF_MEMORY and "=" .. failure.code or ""
    table.insert(words, ("--fail %s:%d%s"):format(failure.name, failure.n, code))
  end
  return table.concat(list.concat(words, { "--" }, list.map(program, quoted)), " ")
end

return settings
