-- Reads the enum of error codes in a header, with the comment that explains each code. The
-- generated cross-check has a reader of its own, so that a mistake here cannot confirm itself.
local Problems = require("util.problems")
local files = require("util.files")

---@class Explanation
---@field name string
---@field number integer
---@field line integer
---@field text string Its comments, with single spaces for all stars and line breaks.

---@class HeaderReader
---@field text string
---@field at integer
---@field comments string[] Those that were skipped since the list was last emptied.

--- Moves past white space, preprocessor lines and comments.
---@param reader HeaderReader
local function skip_blank(reader)
  local text = reader.text
  repeat
    local at = text:find("%S", reader.at) or #text + 1
    local comment, after = text:match("^/%*(.-)%*/()", at)
    if not comment then
      comment, after = text:match("^//+([^\n]*)()", at)
    end
    reader.comments[#reader.comments + 1] = comment
    after = after or text:match("^#[^\n]*()", at)
    reader.at = after or at
  until not after
end

--- Gives the next token if it matches `pattern`, and then moves past it.
---@param reader HeaderReader
---@param pattern string
---@return string?
local function accept(reader, pattern)
  skip_blank(reader)
  local token = reader.text:match("^" .. pattern, reader.at)
  reader.at = reader.at + #(token or "")
  return token
end

--- Leaves the reader just inside the brace of the enum whose first member is `first`.
---@param reader HeaderReader
---@param first string
---@return boolean found
local function find_enum(reader, first)
  while reader.at <= #reader.text do
    if accept(reader, "{") then
      local inside = reader.at
      if accept(reader, "[%w_]+") == first then
        reader.at = inside
        return true
      end
    else
      reader.at = reader.text:find("[{/#]", reader.at + 1) or #reader.text + 1
    end
  end
  return false
end

---@param token string?
---@return integer?
local function read_number(token)
  local digits = token and token:match("^(%w-)[uUlL]*$")
  local number = digits and math.tointeger(tonumber(digits, digits:find("^0%d") and 8 or nil))
  return number and number >= 0 and number < 0x7fffffff and number or nil
end

---@param reader HeaderReader
---@param path string
---@param line integer
---@return Explanation
local function read_member(reader, path, line)
  local name = accept(reader, "[%w_]+")
  local number = name and accept(reader, "=") and read_number(accept(reader, "[%w_]+"))
  if not name then
    Problems.exit_now(path, line, "expected the name of an error code")
  elseif not number then
    Problems.exit_now(path, line, "expected '=' and a plain number after the name of an error code")
  elseif not accept(reader, ",") and not reader.text:find("^}", reader.at) then
    Problems.exit_now(path, line, "expected ',' or '}' after the number of an error code")
  end
  -- Only a comment that is marked as trailing belongs to the member before it.
  local trailing = reader.text:match("^[ \t]*/%*%*<.-%*/", reader.at)
    or reader.text:match("^[ \t]*///<[^\n]*", reader.at)
    or ""
  reader.at = reader.at + #trailing
  local text = (table.concat(reader.comments, " ") .. trailing):gsub("[%s*]+", " ")
  return { name = name, number = number, line = line, text = text }
end

---@param path string
---@param first string The name of the enum's first member.
---@return Explanation[]
return function(path, first)
  ---@type HeaderReader
  local reader = { text = files.normalize(files.read(path)), at = 1, comments = {} }
  if not find_enum(reader, first) then
    Problems.exit_now(path, 1, "the enum of error codes is not in this header")
  end
  local explanations, line, counted = {}, 1, 1
  reader.comments = {}
  while not accept(reader, "}") do
    line = line + select(2, reader.text:sub(counted, reader.at - 1):gsub("\n", ""))
    counted = reader.at
    table.insert(explanations, read_member(reader, path, line))
    reader.comments = {}
  end
  return explanations
end
