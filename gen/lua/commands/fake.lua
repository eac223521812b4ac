-- Runs a program on the fake driver, and reports its mistakes.
local json = require("util.json")
local list = require("util.list")
local log = require("standin.log")
local running = require("standin.running")
local settings = require("standin.settings")
local sweep = require("standin.sweep")
local text = require("util.text")

local HAS_FINDINGS, FIRST_SIGNAL_CODE = 66, 128

---@param format string
---@param ... any
local function say(format, ...)
  io.stderr:write("handlegen fake: ", format:format(...), "\n")
end

---@param finding FakeFinding
---@return string
local function describe(finding)
  local lines = finding.text
    .. (finding.failed or "")
    .. (finding.count > 1 and ("  seen %d times\n"):format(finding.count) or "")
    .. (finding.command and ("  repeat: %s\n"):format(finding.command) or "")
  return (lines:gsub("[^\n]+", text.printable))
end

--- A run that checked nothing must not pass for a clean one.
---@param run FakeRun
---@param chosen FakeSettings
local function warn_of_nothing_done(run, chosen)
  if not run.is_loaded then
    say("no process loaded the fake driver, so nothing was checked")
    return
  end
  for _, failure in ipairs(chosen.failures) do
    if not run.failed[("%s:%d"):format(failure.name, failure.n)] then
      say("call %d of %s never came, so it was not failed", failure.n, failure.name)
    end
  end
end

---@param options Options
---@return integer
return function(options)
  local chosen, program = settings.read(options), list.concat(options)
  local is_json = options.format == "json"
  running.prepare()
  local run = running.run(
    program,
    chosen,
    { output = is_json and "stderr" or "stdout", lists_calls = options.sweep }
  )
  warn_of_nothing_done(run, chosen)
  local findings, code, swept = run.findings, run.ending.code, nil
  if options.sweep and run.ending.interruption == 0 then
    local interruption
    findings, swept, interruption = sweep(program, chosen, run)
    code = interruption and FIRST_SIGNAL_CODE + interruption or 0
  end
  if is_json then
    local report = {
      format = 1,
      findings = list.map(findings, log.take_apart),
      program_exit = run.ending.code,
      swept_calls = swept or json.null,
    }
    io.stdout:write(json.encode(report), "\n")
  else
    for _, finding in ipairs(findings) do
      io.stderr:write("\n", describe(finding))
    end
    if #findings > 0 or swept then
      io.stderr:write(#findings > 0 and "\n" or "")
      say(
        "%s%s",
        text.count(#findings, "finding"),
        swept and (" after failing each of %d calls"):format(swept) or ""
      )
    end
  end
  return #findings > 0 and HAS_FINDINGS or code
end
