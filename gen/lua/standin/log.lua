-- Reads what the stand-in driver has logged. standin/stand_in.c writes it.
local list = require("util.list")

---@class FakeFinding
---@field kind string
---@field text string As a person reads it.
---@field count integer
---@field command string? That repeats it, if a sweep found it.
---@field failed string? The lines about the call that the sweep failed.

---@class FakeLog
---@field findings FakeFinding[]
---@field calls { name: string, n: integer }[] Those that make or queue something, each once.
---@field failed table<string, string> The lines about each call that was failed, by "NAME:N".
---@field is_loaded boolean

local log = {}

--- Findings are the same if their kind and their stacks are, in whichever process or run.
---@param finding FakeFinding
---@return string
local function key_of(finding)
  local key = { finding.kind }
  for line in
    (finding.kind == "crash" or finding.kind == "hang") and (finding.failed or ""):gmatch("[^\n]+") or finding.text:gmatch(
      "[^\n]+"
    )
  do
    if line:find("^  stream ") then
      break
    end
    key[#key + 1] = line:match("^      .*") or line:match("^  [%w ]+: (cu%w+)")
  end
  return table.concat(key, "\n")
end

--- Adds a finding to a list, unless it repeats one there.
---@param findings FakeFinding[]
---@param by_key table<string, FakeFinding>
---@param finding FakeFinding
function log.merge(findings, by_key, finding)
  local key = key_of(finding)
  if by_key[key] then
    by_key[key].count = by_key[key].count + finding.count
  else
    by_key[key] = finding
    table.insert(findings, finding)
  end
end

---@param contents string
---@return FakeLog
function log.read(contents)
  ---@type FakeLog
  local result = { findings = {}, calls = {}, failed = {}, is_loaded = false }
  local by_key, listed = {}, {}
  for record in contents:gmatch("(.-\n)\n") do
    local word, subject, number, text = record:match("^(%a+) (%S+) (%d+)\n(.*)")
    local call = word and subject .. ":" .. number
    if word == "finding" then
      log.merge(
        result.findings,
        by_key,
        { kind = subject, text = text, count = math.tointeger(number) or 1 }
      )
    elseif word == "call" and not listed[call] then
      listed[call] = true
      table.insert(result.calls, { name = subject, n = math.tointeger(number) })
    elseif word == "failed" then
      result.failed[call] = text
    end
    result.is_loaded = result.is_loaded or word == "loaded"
  end
  return result
end

---@param line string
---@return table
local function frame_of(line)
  local name, file, number = line:match("^(.*) at (.*):(%d+)$")
  if name then
    return { ["function"] = name, file = file, line = math.tointeger(number) }
  end
  local module, offset = line:match("^(.*)%+(0x%x+)$")
  return { module = module or line, offset = offset }
end

--- A finding as data.
---@param finding FakeFinding
---@return table
function log.take_apart(finding)
  local parts, result =
    {}, { kind = finding.kind, count = finding.count, command = finding.command }
  for line in (finding.text .. (finding.failed or "")):gmatch("[^\n]+") do
    local frame, role, rest = line:match("^      (.*)"), line:match("^  ([%w ]+): (.*)")
    if frame then
      table.insert(parts[#parts].stack, frame_of(frame))
    elseif role == "fix" then
      result.fix = rest
    elseif role then
      table.insert(parts, {
        role = role,
        call = rest:match("^%S+"),
        kernel = rest:match("^%S+ of (%S+)"),
        stream = rest:match(" on (.*)"),
        stack = {},
      })
    else
      result.message = line:match("^[%w-]+: (.*)")
    end
  end
  return list.merge(result, { parts = parts })
end

return log
