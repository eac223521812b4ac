-- handlegen diff
local Problems = require("util.problems")
local build = require("model.build")
local files = require("util.files")
local github = require("util.github")
local host = require("host")
local json = require("util.json")
local layout_changes = require("report.layout_changes")
local list = require("util.list")
local places = require("report.places")
local properties = require("report.properties")
local record = require("report.record")
local revisions = require("spec.revision")
local templates = require("output.templates")
local terminal = require("util.terminal")
local text = require("util.text")
local write = require("output.write")

---@class Difference
---@field impact Impact
---@field kind string
---@field name string
---@field change "added"|"removed"|"changed"
---@field aspect string?
---@field old string?
---@field new string?
---@field place Place?

local IMPACTS = { "breaking", "behavioural", "compatible" }
local IN_LOCK = list.set({ "error", "driver function", "layout", "constant" })

--- One side of the comparison.
---@class Side
---@field model Model? Nil for a revision that has no spec yet.
---@field revision string?
---@field items table<string, Item>
---@field version string? Of the handlegen that made its output. Nil where it has none.

local UNRECORDED = "0.2.0 or older"

--- A revision's output tells what another release of handlegen made of its spec.
---@param operand string
---@param options Options
---@param may_lack_spec boolean
---@return Side
local function side_of(operand, options, may_lack_spec)
  local is_revision = host.kind(operand) ~= "folder"
  local sources = is_revision and revisions.sources(operand, options.spec) or nil
  local label = is_revision and operand .. ":" .. options.spec or operand
  if is_revision and not sources then
    if not may_lack_spec then
      Problems.exit_now(label, nil, "the spec folder does not exist in this revision")
    end
    return { items = {} }
  end
  local model = build.from(label, templates.parts(templates.load(options.templates)), sources)
  host.end_budget()
  local side = { model = model, items = properties.all(model), version = host.version }
  if is_revision then
    side.revision = operand
    local recorded =
      record.read(revisions.file(operand, files.join(options.out, record.FILE)) or "")
    local has_output = recorded or revisions.file(operand, files.join(options.out, write.MANIFEST))
    side.version = recorded and recorded.version or has_output and UNRECORDED or nil
    if recorded and recorded.version ~= host.version then
      side.items = record.items(recorded, side.items)
    end
  end
  return side
end

---@param old Side
---@param new Side
---@return Difference?
local function version_difference(old, new)
  if not (old.version and new.version) or old.version == new.version then
    return nil
  end
  local is_blind = old.version == UNRECORDED or new.version == UNRECORDED
  return {
    impact = is_blind and "behavioural" or "compatible",
    kind = "generator",
    name = "handlegen",
    change = "changed",
    aspect = is_blind
        and "version (that output records nothing, so diff cannot tell what else handlegen changed)"
      or "version",
    old = old.version,
    new = new.version,
  }
end

--- Whether a parameter has kept its name and changed its place. Where the types are the same, the
--- compiler lets every caller pass the wrong values.
---@param old Item
---@param new Item
---@return boolean
local function is_reordered(old, new)
  local before = old.parameter_names or {}
  local old_names = list.set(before)
  return list.filter_map(new.parameter_names or {}, function(name, position)
    return old_names[name] and before[position] ~= name
  end)[1] ~= nil
end

---@param old Item
---@param new Item
---@return Difference[]
local function changes_between(old, new)
  local found, by_text = {}, is_reordered(old, new)
  for index, after in ipairs(new.properties) do
    local before = old.properties[index] or after
    local old_key, new_key = before.key or before.text, after.key or after.text
    -- A changed signature shows the names already.
    local is_implied = after.label == "parameter names"
      and found[1]
      and found[#found].aspect == "signature"
    if before.text ~= after.text and (by_text or old_key ~= new_key) and not is_implied then
      table.insert(found, {
        impact = not before.is_recorded and after.is_loosened and after.is_loosened(
          old_key,
          new_key
        ) and "compatible" or after.impact,
        kind = new.kind,
        name = new.name,
        change = "changed",
        aspect = after.label,
        old = before.text,
        new = after.text,
      })
    end
  end
  return found
end

--- Callers fill these types themselves, so a moved field breaks them. Only the layer passes a
--- constant that it names.
---@param change LayoutChange
---@return Difference
local function layout_difference(change)
  local grave = change.kind == "layout" and "breaking" or "behavioural"
  return {
    impact = change.is_grave and grave or "compatible",
    kind = change.kind,
    name = change.name,
    change = "changed",
    new = change.message,
  }
end

--- A driver function comes and goes with its callers, and the lock's codes come with a new layer.
---@param item Item
---@param old_side Side
---@return boolean
local function is_implied_by_others(item, old_side)
  return item.kind == "driver function"
    or item.kind == "error" and not (old_side.model or item.declaration)
end

--- What was removed is placed where it stood before.
---@param difference Difference
---@param side Side
---@return Place
local function place_of(difference, side)
  local spec = assert(side.model).spec
  local item = side.items[difference.kind .. " " .. difference.name] or {}
  local is_in_lock = difference.aspect == "toolkit" or IN_LOCK[difference.kind]
  local declaration = item.declaration or not is_in_lock and spec.by_word.layer[1]
  local place = declaration and places.of_declaration(spec, declaration)
    or places.in_lock(spec, difference.name)
  place.file = side.revision and place.file:sub(#side.revision + #":" + 1) or place.file
  return place
end

--- The gravest first.
---@param old_side Side
---@param new_side Side
---@return Difference[]
local function compare(old_side, new_side)
  local old, new, found =
    old_side.items, new_side.items, list.of(version_difference(old_side, new_side))
  for _, key in ipairs(list.keys(list.set(list.extend(list.keys(old), list.keys(new))))) do
    local item = new[key] or old[key]
    if old[key] and new[key] then
      list.extend(found, changes_between(old[key], item))
    elseif not is_implied_by_others(item, old_side) then
      local arrival = old_side.model and item.arrival or "compatible"
      local impact = new[key] and arrival or item.departure or "breaking"
      table.insert(found, {
        impact = impact,
        kind = item.kind,
        name = item.name,
        change = new[key] and "added" or "removed",
        new = new[key] and item.gist,
      })
    end
  end
  if old_side.model then
    local changes = layout_changes.between(old_side.model.toolkit, assert(new_side.model).toolkit)
    list.extend(found, list.map(changes, layout_difference))
  end
  for _, difference in ipairs(found) do
    difference.place = place_of(difference, difference.change == "removed" and old_side or new_side)
  end
  local sorted = {}
  for _, impact in ipairs(IMPACTS) do
    list.extend(
      sorted,
      list.filter(found, function(difference)
        return difference.impact == impact
      end)
    )
  end
  return sorted
end

---@param differences Difference[]
---@return table<Impact, integer>
local function count(differences)
  local counts = { breaking = 0, behavioural = 0, compatible = 0 }
  for _, difference in ipairs(differences) do
    counts[difference.impact] = counts[difference.impact] + 1
  end
  return counts
end

---@param differences Difference[]
---@return string
local function summary(differences)
  local counts = count(differences)
  local phrases = list.filter_map(IMPACTS, function(impact)
    return counts[impact] > 0 and ("%d %s"):format(counts[impact], impact)
  end)
  return #phrases > 0 and table.concat(phrases, ", ") or "no change"
end

---@param words string?
---@return string
local function or_none(words)
  return words ~= "" and words or "none"
end

---@param difference Difference
---@return string
local function sentence(difference)
  local detail = difference.aspect
      and ("%s: %s -> %s"):format(
        difference.aspect,
        or_none(difference.old),
        or_none(difference.new)
      )
    or difference.change .. (difference.new and " (" .. difference.new .. ")" or "")
  return ("%s %s: %s"):format(difference.kind, difference.name, detail)
end

---@type table<string, fun(differences: Difference[])>
local FORMATS = {}

function FORMATS.github(differences)
  local levels = { breaking = "error", behavioural = "warning", compatible = "notice" }
  for _, difference in ipairs(differences) do
    local impact = difference.impact
    github.annotate(levels[impact], assert(difference.place), sentence(difference), impact)
  end
  terminal.say("%s", summary(differences))
end

function FORMATS.text(differences)
  for _, difference in ipairs(differences) do
    local label = ("%-11s"):format(difference.impact)
    io.stdout:write(
      difference.impact == "breaking" and terminal.paint(1, "red", label) or label,
      " "
    )
    terminal.say("%s", sentence(difference))
  end
  terminal.say("%s", summary(differences))
end

function FORMATS.markdown(differences)
  local lines = { "## Handle layer: " .. summary(differences) }
  if #differences > 0 then
    list.extend(
      lines,
      { "", "| Impact | What | Change | Before | After |", "|---|---|---|---|---|" }
    )
  end
  for _, difference in ipairs(differences) do
    local cells = {
      difference.impact == "breaking" and "**breaking**" or difference.impact,
      ("%s `%s`"):format(difference.kind, difference.name),
      difference.aspect or difference.change,
      difference.old and text.markdown(or_none(difference.old)) or "",
      difference.new and text.markdown(or_none(difference.new)) or "",
    }
    table.insert(lines, "| " .. table.concat(cells, " | ") .. " |")
  end
  io.stdout:write(table.concat(lines, "\n"), "\n")
end

function FORMATS.json(differences)
  for _, difference in ipairs(differences) do
    for _, key in ipairs({ "aspect", "old", "new" }) do
      difference[key] = difference[key] or json.null
    end
  end
  io.stdout:write(
    json.encode({ format = 1, summary = count(differences), changes = differences }),
    "\n"
  )
end

---@param options Options
---@return integer exit_code
return function(options)
  local differences =
    compare(side_of(options[1], options, true), side_of(options[2], options, false))
  FORMATS[options.format](differences)
  return count(differences).breaking > 0 and 1 or 0
end
