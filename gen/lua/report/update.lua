-- The report of `update`, in each of its formats.
local github = require("util.github")
local host = require("host")
local json = require("util.json")
local list = require("util.list")
local places = require("report.places")
local terminal = require("util.terminal")
local text = require("util.text")

---@class UpdateReport
---@field toolkit { path: string, version: integer }
---@field lock_version integer?
---@field driver { path: string, version: integer }?
---@field decisions Finding[]
---@field notes Finding[]
---@field written boolean
---@field outcome string

local report = {}

---@param result UpdateReport
---@return string
local function headline(result)
  return ("Toolkit %s, %s, %s"):format(
    text.version(result.toolkit.version),
    result.lock_version and "lock " .. text.version(result.lock_version) or "no lock yet",
    result.driver and "driver " .. text.version(result.driver.version) or "no driver asked"
  )
end

---@param result UpdateReport
---@return { title: string, findings: Finding[] }[]
local function sections(result)
  local all = {
    { title = "Needs a decision", findings = result.decisions },
    { title = "Worth knowing", findings = result.notes },
  }
  return list.filter(all, function(section)
    return #section.findings > 0
  end)
end

---@param finding { header: Place?, spec: Place? }
---@return string[]
local function places_of(finding)
  return list.filter_map({ "header", "spec" }, function(key)
    return finding[key] and ("%s: %s:%d"):format(key, finding[key].file, finding[key].line)
  end)
end

---@param result UpdateReport
function report.text(result)
  terminal.say("%s", headline(result))
  for _, section in ipairs(sections(result)) do
    io.stdout:write("\n", terminal.paint(1, "bold", section.title .. ":"), "\n")
    for _, finding in ipairs(section.findings) do
      terminal.say("  %s: %s", finding.subject, finding.message)
      for _, place in ipairs(places_of(finding)) do
        terminal.say("    %s", place)
      end
      for line in (finding.edit and finding.edit .. "\n" or ""):gmatch("([^\n]*)\n") do
        terminal.say("%s", line ~= "" and "      " .. line or "")
      end
    end
  end
  io.stdout:write("\n")
  terminal.say("%s", result.outcome)
end

---@param result UpdateReport
function report.markdown(result)
  local lines = { "## " .. headline(result), "", text.markdown(result.outcome) }
  for _, section in ipairs(sections(result)) do
    list.extend(lines, { "", "### " .. section.title, "" })
    for _, finding in ipairs(section.findings) do
      local where = table.concat(places_of(finding), "; ")
      local item = ("%s%s"):format(finding.message, where ~= "" and " (" .. where .. ")" or "")
      table.insert(
        lines,
        ("- **%s**: %s"):format(text.markdown(finding.subject), text.markdown(item))
      )
      if finding.edit then
        local code = finding.edit:gsub("[^\n]+", function(line)
          return "  " .. text.printable(line):gsub("`", "'")
        end)
        list.extend(lines, { "  ```lua", code, "  ```" })
      end
    end
  end
  io.stdout:write(table.concat(lines, "\n"), "\n")
end

---@param result UpdateReport
function report.json(result)
  local function entry(finding)
    return {
      kind = finding.kind,
      subject = finding.subject,
      message = finding.message,
      header = finding.header or json.null,
      spec = finding.spec or json.null,
      edit = finding.edit or json.null,
    }
  end
  local document = {
    format = 1,
    toolkit = result.toolkit,
    lock_version = result.lock_version or json.null,
    driver = result.driver or json.null,
    decisions = list.map(result.decisions, entry),
    notes = list.map(result.notes, entry),
    written = result.written,
  }
  io.stdout:write(json.encode(document), "\n")
end

--- A header is no part of the pull request, so a finding goes to the spec, or else to the lock.
---@param result UpdateReport
---@param spec Spec
function report.github(result, spec)
  for _, finding in ipairs(list.concat(result.decisions, result.notes)) do
    local is_in_project = finding.spec and host.kind(finding.spec.file)
    local lines = list.concat(
      { finding.message },
      places_of({ header = finding.header }),
      { finding.edit }
    )
    github.annotate(
      finding.is_decision and "error" or "notice",
      is_in_project and finding.spec or places.in_lock(spec, finding.subject),
      ("%s: %s"):format(finding.subject, table.concat(lines, "\n")),
      finding.kind
    )
  end
  terminal.say("%s. %s", headline(result), result.outcome)
end

return report
