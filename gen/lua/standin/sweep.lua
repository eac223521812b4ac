-- Runs a program once for each call that makes or queues something, and fails that call.
local host = require("host")
local list = require("util.list")
local log = require("standin.log")
local running = require("standin.running")
local settings = require("standin.settings")

--- A run hangs if it takes this many times as long as the one without a failure, and this much more.
local SLOWDOWN, SPARE_SECONDS = 10, 5

---@param run FakeRun
---@param limit number
---@return FakeFinding?
local function finding_of_ending(run, limit)
  local kind = run.ending.is_late and "hang" or run.ending.signal and "crash"
  local message = run.ending.is_late
      and ("The program was still running after %.0f seconds."):format(limit)
    or ("The program was ended by a signal: %s."):format(run.ending.signal)
  return kind and { kind = kind, text = ("%s: %s\n"):format(kind, message), count = 1 } or nil
end

---@param progress string
local function show(progress)
  if host.is_terminal(2) then
    io.stderr:write("\r\27[K", progress)
  end
end

---@param program string[]
---@param chosen FakeSettings
---@param first FakeRun Without a failure.
---@return FakeFinding[] findings
---@return integer runs
---@return integer? interruption The number of a signal that stopped it.
return function(program, chosen, first)
  local limit = first.ending.seconds * SLOWDOWN + SPARE_SECONDS
  local findings, by_key = {}, {}
  ---@param run FakeRun
  ---@param used FakeSettings
  ---@param failed string?
  local function add_findings(run, used, failed)
    for _, finding in ipairs(list.concat(run.findings, { finding_of_ending(run, limit) })) do
      finding.command, finding.failed = settings.command(used, program), failed
      log.merge(findings, by_key, finding)
    end
  end
  add_findings(first, chosen)
  for index, call in ipairs(first.calls) do
    local name = ("%s:%d"):format(call.name, call.n)
    show(("handlegen fake: run %d of %d, failing %s"):format(index, #first.calls, name))
    local failing = settings.failing(chosen, call)
    local run = running.run(program, failing, { output = "nowhere", limit = limit })
    show("")
    if run.ending.interruption ~= 0 then
      return findings, index - 1, run.ending.interruption
    end
    add_findings(run, failing, run.failed[name])
  end
  return findings, #first.calls
end
