-- Joins C files into one that reads as if it had been written as one.
local list = require("util.list")

--- A generated file before it gets its banner.
---@class Draft
---@field text string
---@field origin string
---@field template_path string
---@field is_users boolean?

---@class Joiner
---@field private drafts table<string, Draft> Those that an #include can name, by file name.
---@field private is_defined table<string, boolean> The macros of the runtime's parts, all of them.
---@field private seen table<string, boolean> The files that are in the text, or in what it includes.
---@field private system table<string, boolean>
---@field private pieces string[]
local Joiner = {}
Joiner.__index = Joiner

---@param path string
---@return string
local function file_name(path)
  return path:match("[^/]*$")
end

---@param drafts table<string, Draft> By path.
---@param is_defined table<string, boolean>
---@param included string[] The files that the joined one includes instead.
---@return Joiner
function Joiner.new(drafts, is_defined, included)
  local by_name = {}
  for path, draft in pairs(drafts) do
    by_name[file_name(path)] = path:find("%.hp?p?$") and draft or nil
  end
  return setmetatable({
    drafts = by_name,
    is_defined = is_defined,
    seen = list.set(included),
    system = {},
    pieces = {},
  }, Joiner)
end

--- The same text without its guard.
---@param text string
---@return string
local function without_wrapping(text)
  local head, body = text:match("^(.-)#ifndef [%w_]+_H\n#define [%w_]+_H\n(.*)\n#endif\n$")
  return head and head .. body or text
end

--- The lines that remain once each test for a part is decided, each with its depth in other tests.
---@private
---@param text string
---@return { text: string, depth: integer }[]
function Joiner:decided_lines(text)
  local lines, open, depth, hidden_by = {}, {}, 0, 0
  for line in text:gmatch("([^\n]*)\n?") do
    local directive, macro = line:match("^#(%l+) ?([%w_]*)")
    local test = (directive == "else" or directive == "endif") and open[#open]
    local is_part = self.is_defined[macro] ~= nil
    if directive == "ifdef" and is_part then
      table.insert(open, { is_part = true, hides = not self.is_defined[macro] })
      hidden_by = hidden_by + (open[#open].hides and 1 or 0)
    elseif test and test.is_part then
      hidden_by = hidden_by - (test.hides and 1 or 0)
      test.hides = directive == "else" and not test.hides
      hidden_by = hidden_by + (test.hides and 1 or 0)
      open[#open] = directive == "else" and test or nil
    else
      if directive and directive:find("^if") then
        table.insert(open, {})
        depth = depth + 1
      elseif directive == "endif" then
        open[#open], depth = nil, depth - 1
      end
      local is_shown = hidden_by == 0 and not (directive == "define" and is_part)
      lines[#lines + 1] = is_shown and { text = line, depth = depth } or nil
    end
  end
  return lines
end

--- Adds a file, after the files that it includes.
---@param path string
---@param draft Draft
---@param is_titled boolean? It starts with a line that names it.
function Joiner:add(path, draft, is_titled)
  self.seen[file_name(path)] = true
  local kept = {}
  for _, line in ipairs(self:decided_lines(without_wrapping(draft.text))) do
    local opening, included = line.text:match('^#include (["<])([%w_./]+)[">]')
    local name = included and file_name(included)
    if name and (self.seen[name] or self.drafts[name]) then
      if not self.seen[name] then
        self:add(name, self.drafts[name], is_titled)
      end
    elseif opening == "<" and line.depth == 0 then
      self.system[included] = true
    else
      table.insert(kept, line.text)
    end
  end
  self:add_text(
    (is_titled and ("/* ---- %s ---- */\n\n"):format(file_name(path)) or "")
      .. table.concat(kept, "\n")
  )
end

---@param text string
function Joiner:add_text(text)
  table.insert(self.pieces, text)
end

--- The names of all files that are in the text now.
---@return string[]
function Joiner:files()
  return list.keys(self.seen)
end

--- `head` comes first, and then each header of the system that some file includes in any case.
---@param head string
---@return string
function Joiner:finish(head)
  local includes = list.map(list.keys(self.system), function(name)
    return ("#include <%s>\n"):format(name)
  end)
  local text = table.concat(list.concat({ head, table.concat(includes) }, self.pieces), "\n\n")
  return (text:gsub("\n\n\n+", "\n\n"):gsub("\n*$", "\n"))
end

return Joiner
