-- The record in the output: which handlegen made it, and what that one held of each function.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local notice = require("output.notice")
local properties = require("report.properties")
local render = require("output.render")
local text = require("util.text")

---@class Record
---@field version string
---@field labels table<string, boolean> The properties that its handlegen knew of.
---@field items table<string, table<string, string>> Texts by label, under an item's kind and name.

local record = {}

record.FILE = ".handlegen-record"

--- Enough for a notice, and for the version below it.
local HEAD_SIZE = 64 * 1024

--- Only these can change with handlegen while the spec and the lock stay as they are.
local RECORDED_KINDS = list.set({ "function", "type", "api", "resource" })

--- These only describe, or are the interface, which no release of handlegen changes.
local UNRECORDED_LABELS = list.set({
  "description",
  "also in",
  "parameter names",
  "never released",
  "tests",
  "signature",
  "shape",
})

---@param outputs table<string, string>
---@param model Model
---@return table<string, string>
function record.add_to(outputs, model)
  local lines, labels = {}, {}
  for _, item in ipairs(list.values(properties.all(model))) do
    if RECORDED_KINDS[item.kind] then
      table.insert(lines, item.kind .. " " .. item.name)
      for _, property in ipairs(item.properties) do
        if not UNRECORDED_LABELS[property.label] then
          labels[property.label] = true
          lines[#lines + 1] = property.text ~= ""
              and ("  %s: %s"):format(property.label, property.text)
            or nil
        end
      end
    end
  end
  local head = "# %s: what it made of the spec, for 'handlegen diff'.\nversion: %s\nlabels: %s\n"
  outputs[record.FILE] = notice.comment(record.FILE, model.names.notice)
    .. head:format(render.MARK, host.version, table.concat(list.keys(labels), ", "))
    .. table.concat(lines, "\n")
    .. "\n"
  return outputs
end

--- Nil for a text that is no record.
---@param contents string
---@return Record?
function record.read(contents)
  local found, item = { labels = {}, items = {} }, nil
  for line in files.normalize(contents):gmatch("[^\n]+") do
    local indent, label, value = line:match("^( *)([^:#]+): (.*)$")
    if indent == "  " and item then
      item[label] = value
    elseif label == "version" then
      found.version = value:match("^%d%d?%d?%.%d%d?%.%d%d?")
    elseif label == "labels" then
      for one in value:gmatch(" ?([^,]+)") do
        found.labels[one] = true
      end
    elseif not line:find("^#") then
      item = {}
      found.items[line] = item
    end
  end
  return found.version and found --[[@as Record]] or nil
end

--- The items as the record's handlegen had them, where this one has `live`.
---@param recorded Record
---@param live table<string, Item>
---@return table<string, Item>
function record.items(recorded, live)
  local items = {}
  for key, item in pairs(live) do
    local texts = recorded.items[key]
    items[key] = not RECORDED_KINDS[item.kind] and item
      or texts
        and list.merge(item, {
          properties = list.map(item.properties, function(property)
            local as_recorded = texts[property.label] or ""
            local differs = recorded.labels[property.label] and as_recorded ~= property.text
            return differs
                and {
                  label = property.label,
                  impact = property.impact,
                  text = as_recorded,
                  is_recorded = true,
                }
              or property
          end),
        })
  end
  for key in pairs(recorded.items) do
    local kind, name = key:match("^(%l+) (.+)$")
    items[key] = items[key]
      or RECORDED_KINDS[kind] and { kind = kind, name = name, properties = {} }
      or nil
  end
  return items
end

--- The version of the handlegen that made an output, where that has a record.
---@param out string
---@return string?
function record.version_of(out)
  local path = files.join(out, record.FILE)
  local recorded = host.kind(path) == "file" and record.read(files.read(path, HEAD_SIZE))
  return recorded and recorded.version or nil
end

--- Ends the command if the output is a newer handlegen's, whose fixes it would take out again.
---@param options Options
function record.refuse_downgrade(options)
  local version = record.version_of(options.out)
  if
    version
    and not options["allow-downgrade"]
    and text.release_number(version) > text.release_number(host.version)
  then
    local message =
      "handlegen %s made this output, and this is the older %s; upgrade it, or pass --allow-downgrade"
    Problems.exit_now(options.out, nil, message:format(version, host.version))
  end
end

return record
