-- Wording, and keeping text from becoming code or markup.
local list = require("util.list")

local text = {}

---@param words string
---@return string[]
function text.words(words)
  local result = {}
  for word in words:gmatch("%S+") do
    result[#result + 1] = word
  end
  return result
end

---@param value string
---@return string
function text.trim(value)
  return value:match("^%s*(.*%S)") or ""
end

--- "page-locked memory" gives "page_locked_memory".
---@param words string
---@return string
function text.identifier(words)
  return (words:lower():gsub("[^%l%d]+", "_"))
end

--- 12040 gives "12.4".
---@param number integer
---@return string
function text.version(number)
  return ("%d.%d"):format(math.floor(number / 1000), math.floor(number % 1000 / 10))
end

---@param count integer
---@param noun string
---@return string
function text.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param contents string
---@return integer
function text.checksum(contents)
  local sum = 0
  for index = 1, #contents do
    sum = (sum * 257 + contents:byte(index)) % 1099511627689
  end
  return sum
end

--- A value of a spec on one line, the same whatever order its keys were written in.
---@param value any
---@return string
function text.of_value(value)
  if type(value) ~= "table" then
    return (tostring(value):gsub("%s", " "))
  end
  local items = list.map(value, function(item)
    return type(item) == "table" and "{" .. text.of_value(item) .. "}" or text.of_value(item)
  end)
  for _, key in ipairs(list.keys(value)) do
    table.insert(items, key .. " = " .. text.of_value({ value[key] }))
  end
  return table.concat(items, ", ")
end

--- "0.3.0" gives 300.
---@param version string
---@return integer
function text.release_number(version)
  local major, minor, patch = version:match("^(%d+)%.(%d+)%.(%d+)")
  return major and math.tointeger(major * 10000 + minor * 100 + patch) or 0
end

--- Edits from one name to another, where swapping two neighbours is one edit.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local x, y = { a:lower():byte(1, -1) }, { b:lower():byte(1, -1) }
  local older, previous = {}, {}
  for j = 0, #y do
    previous[j] = j
  end
  for i = 1, #x do
    local row = { [0] = i }
    for j = 1, #y do
      row[j] =
        math.min(row[j - 1] + 1, previous[j] + 1, previous[j - 1] + (x[i] == y[j] and 0 or 1))
      if j > 1 and x[i] == y[j - 1] and x[i - 1] == y[j] then
        row[j] = math.min(row[j], older[j - 2] + 1)
      end
    end
    older, previous = previous, row
  end
  return previous[#y]
end

-- Each search compares against every known name, so a flood of mistakes gets no more of them.
local searches_left = 20

--- " (did you mean 'x'?)" for the nearest key of `known`, or "" where none is near.
---@param name string
---@param known table
---@return string
function text.suggest(name, known)
  searches_left = searches_left - 1
  local best, limit = nil, math.min(3, math.floor(#name / 3) + 1)
  for _, candidate in ipairs(searches_left >= 0 and #name < 80 and list.keys(known) or {}) do
    if math.abs(#candidate - #name) <= limit then
      local edits = distance(name, candidate)
      if edits <= limit then
        best, limit = candidate, edits - 1
      end
    end
  end
  return best and (" (did you mean '%s'?)"):format(best) or ""
end

--- Whether text is valid UTF-8 with no control character, line break or change of direction.
---@param value string
---@return boolean
function text.is_plain(value)
  if value:find("^[ -~]*$") then
    return true
  end
  return utf8.len(value) ~= nil
    and not value:find("%c")
    and not value:find("\xc2[\x80-\x9f]")
    and not value:find("\xe2\x80[\x8e\x8f\xa8-\xae]")
    and not value:find("\xe2\x81[\xa6-\xa9]")
end

---@param byte string
---@return string
local function hex_escape(byte)
  return ("\\x%02x"):format(byte:byte())
end

--- Safe to show on one line of a terminal.
---@param value string
---@return string
function text.printable(value)
  return text.is_plain(value) and value or (value:gsub("[^ -~]", hex_escape))
end

---@param value string
---@return string
function text.c_comment(value)
  return (value:gsub("%*/", "* /"):gsub("/%*", "/ *"):gsub("%?%?/", "?? /"))
end

--- A comment of the form "word: ..." can be a directive to Cython, distutils or a checker.
---@param value string
---@return string
function text.python_comment(value)
  return value:find("^[%s#]*[%w_]*%s*:") and "(" .. value .. ")" or value
end

---@param value string
---@return string
function text.c_string(value)
  local escaped = value:gsub('[\\"?]', "\\%0"):gsub("[^ -~]", function(byte)
    return ("\\%03o"):format(byte:byte())
  end)
  return '"' .. escaped .. '"'
end

local ENTITIES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;", ["@"] = "&#64;" }

---@param value string
---@return string
function text.markdown(value)
  if value:find("^%a[%a ,.'():;]*$") and not value:find("www", 1, true) then
    return value
  end
  local escaped = text.printable(value):gsub("[\\`*_%[%]|~#!$]", "\\%0"):gsub("[<>&@]", ENTITIES)
  -- Within a word an underscore is no markup; a scheme or "www." would become a link.
  escaped = escaped:gsub("(%w)\\_%f[%w]", "%1_"):gsub("://", "&#58;//"):gsub("(www)%.", "%1&#46;")
  return (escaped:gsub("^[-+=]", "\\%0"):gsub("^(%d+)([.)] )", "%1\\%2"):gsub("^ +", ""))
end

return text
