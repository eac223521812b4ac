-- A unified diff, by Myers's algorithm.
local CONTEXT = 3

-- Past this many edits, the lines between the common ends are shown as replaced whole.
local MOST_EDITS = 400

---@alias Step { [1]: " "|"-"|"+", [2]: string }

---@param contents string
---@return string[]
local function split(contents)
  local lines = {}
  for line in contents:gmatch("[^\n]*\n?") do
    lines[#lines + 1] = line ~= "" and line or nil
  end
  return lines
end

--- For each count of edits, how far each diagonal reaches into `a`. Nil past the limit.
---@param a string[]
---@param b string[]
---@return table<integer, integer>[]?
local function search(a, b)
  local rounds, previous = {}, { [1] = 0 }
  for edits = 0, MOST_EDITS do
    local reach = {}
    rounds[edits] = reach
    for k = -edits, edits, 2 do
      local inserts = k == -edits or k ~= edits and previous[k - 1] < previous[k + 1]
      local x = inserts and previous[k + 1] or previous[k - 1] + 1
      while x < #a and x - k < #b and a[x + 1] == b[x - k + 1] do
        x = x + 1
      end
      reach[k] = x
      if x >= #a and x - k >= #b then
        return rounds
      end
    end
    previous = reach
  end
end

--- Every line of both texts, last first.
---@param a string[]
---@param b string[]
---@return Step[]
local function steps_backwards(a, b)
  local rounds, steps, x, y = search(a, b), {}, #a, #b
  local function take(sign)
    steps[#steps + 1] = { sign, sign == "+" and b[y] or a[x] }
    x, y = x - (sign == "+" and 0 or 1), y - (sign == "-" and 0 or 1)
  end
  for edits = rounds and #rounds or 0, 1, -1 do
    local k, previous = x - y, rounds and rounds[edits - 1] or {}
    local inserts = k == -edits or k ~= edits and previous[k - 1] < previous[k + 1]
    while x > (inserts and previous[k + 1] or previous[k - 1] + 1) do
      take(" ")
    end
    take(inserts and "+" or "-")
  end
  local common = 0
  while common < math.min(x, y) and a[common + 1] == b[common + 1] do
    common = common + 1
  end
  while x > 0 or y > 0 do
    take(y > common and "+" or x > common and "-" or " ")
  end
  return steps
end

---@param old string
---@param new string
---@return string[] lines The hunks, without line ends.
return function(old, new)
  local steps = steps_backwards(split(old), split(new))
  local shown = {}
  for index, step in ipairs(steps) do
    for near = index - CONTEXT, step[1] ~= " " and index + CONTEXT or -math.huge do
      shown[near] = true
    end
  end
  local lines, old_line, new_line = {}, 0, 0
  local header, old_start, new_start
  for index = #steps, 1, -1 do
    local sign, line = steps[index][1], steps[index][2]
    if shown[index] and not header then
      header, old_start, new_start = #lines + 1, old_line, new_line
      lines[header] = ""
    end
    old_line, new_line = old_line + (sign == "+" and 0 or 1), new_line + (sign == "-" and 0 or 1)
    if shown[index] then
      lines[#lines + 1] = sign .. line:gsub("\n$", "")
      lines[#lines + 1] = line:sub(-1) ~= "\n" and "\\ No newline at end of file" or nil
    end
    if header and (index == 1 or not shown[index - 1]) then
      local old_count, new_count = old_line - old_start, new_line - new_start
      local format = "@@ -%d,%d +%d,%d @@"
      lines[header] = format:format(
        old_start + math.min(old_count, 1),
        old_count,
        new_start + math.min(new_count, 1),
        new_count
      )
      header = nil
    end
  end
  return lines
end
