-- The members of a struct, a union or an enum, from its preprocessed text. The compiler works out
-- their places and values, so only their names and types are read here.
local ctype = require("toolkit.ctype")
local list = require("util.list")

---@class Token
---@field text string
---@field line integer

--- The fields of a struct or union that has no name of its own count as its parent's.
---@class Member
---@field path string Such as "res.array.hArray".
---@field line integer
---@field type CType? Of one element.
---@field is_array boolean?
---@field bits string? The width of a bit-field.
---@field in_union boolean?

local members = {}

local OPENS, CLOSES = list.set({ "(", "[", "{" }), list.set({ ")", "]", "}" })
local DECORATIONS = list.set({ "__attribute__", "_Alignas" })

---@param found ScannedDeclaration
---@return Token[]
local function tokens_of(found)
  local tokens, line = {}, found.braces_line or found.line
  for written in (found.braces .. "\n"):gmatch("([^\n]*)\n") do
    local spaced = written:find("^%s*#") and "" or written:gsub("[^%w_%s]", " %0 ")
    for word in spaced:gmatch("%S+") do
      tokens[#tokens + 1] = { text = word, line = line }
    end
    line = math.tointeger(tonumber(written:match("^# (%d+)") or "")) or line + 1
  end
  tokens[#tokens] = nil
  return tokens
end

--- Splits at each `separator` that is outside all brackets.
---@param tokens Token[]
---@param separator string
---@return Token[][]
local function split(tokens, separator)
  local pieces, depth = { {} }, 0
  for _, token in ipairs(tokens) do
    depth = depth + (OPENS[token.text] and 1 or CLOSES[token.text] and -1 or 0)
    if token.text == separator and depth == 0 then
      pieces[#pieces + 1] = {}
    else
      table.insert(pieces[#pieces], token)
    end
  end
  return list.filter(pieces, function(piece)
    return piece[1]
  end)
end

--- Gives the tokens outside braces as text, without attributes, and those inside them.
---@param tokens Token[]
---@return string outside
---@return Token[] inside
local function separate(tokens)
  local outside, inside, depth = {}, {}, 0
  for _, token in ipairs(tokens) do
    depth = depth - (token.text == "}" and 1 or 0)
    table.insert(depth > 0 and inside or outside, token)
    depth = depth + (token.text == "{" and 1 or 0)
  end
  local spelled = table.concat(list.pluck(outside, "text"), " ")
  return (spelled:gsub("([%w_]+) %b()", function(word)
    return DECORATIONS[word] and "" or nil
  end)),
    inside
end

---@param tokens Token[]
---@param is_union boolean
---@return Member[]
local function read_fields(tokens, is_union)
  local fields = {}
  for _, statement in ipairs(split(tokens, ";")) do
    local shared
    for _, declarator in ipairs(split(statement, ",")) do
      local written, inside = separate(declarator)
      local tag, after = written:match("(%a+) [%w_]* ?{ }(.*)")
      written = tag and tag .. " unnamed " .. after or written
      local pointee = written:match("%( %* ([%w_]+) %)")
      local plain, dimensions = written:gsub("%b[]", "")
      local type, name = ctype.parse(
        pointee and "function * " .. pointee or (shared or "") .. " " .. plain:gsub(":.*", "")
      )
      shared = shared or type and type.base
      if type and tag and tag ~= "enum" and type.pointers == 0 then
        local prefix = name and name .. ("[0]"):rep(dimensions) .. "." or ""
        for _, inner in ipairs(read_fields(inside, tag == "union")) do
          inner.path, inner.in_union = prefix .. inner.path, inner.in_union or is_union
          fields[#fields + 1] = inner
        end
      elseif name then
        fields[#fields + 1] = {
          path = name,
          line = declarator[#declarator].line,
          type = type,
          is_array = dimensions > 0,
          bits = plain:match(": (%d+)"),
          in_union = is_union,
        }
      end
    end
  end
  return fields
end

---@param found ScannedDeclaration
---@return Member[]
function members.of_record(found)
  return read_fields(tokens_of(found), found.text:find("union [%w_]* ?{}") ~= nil)
end

---@param found ScannedDeclaration
---@return Member[]
function members.of_enum(found)
  return list.map(split(tokens_of(found), ","), function(piece)
    return { path = piece[1].text, line = piece[1].line }
  end)
end

return members
