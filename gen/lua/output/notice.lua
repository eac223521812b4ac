-- The layer's `notice`, as a comment at the top of each file that handlegen writes.
local Folder = require("output.folder")
local Shipped = require("spec.shipped")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local text = require("util.text")

local notice = {}

local STYLES =
  { c = "/* %s */", h = "/* %s */", hpp = "/* %s */", lua = "-- %s", md = "<!-- %s -->" }
local BYTE_ORDER_MARK = "\xef\xbb\xbf"

--- In a file that people edit too, this line tells our copy of the notice from their own comments.
local MARKER = "handlegen keeps the %s above the same as the layer's notice."

--- Lines as comments of the file's language.
---@param path string
---@param lines string?
---@return string
function notice.comment(path, lines)
  local extension, comments = path:match("%.(%w+)$"), {}
  local style = STYLES[extension] or "# %s"
  local escape = style:find("^/") and text.c_comment or text.python_comment
  for line in (lines and lines:match("^\n*(.-)%s*$") .. "\n" or ""):gmatch("([^\n]*)\n") do
    local safe = extension == "md" and line:gsub("%-%-(!?)>", "--%1 >") or escape(line)
    table.insert(comments, (style:format(safe):gsub("  (%S+)$", " %1"):gsub("%s+$", "")) .. "\n")
  end
  return table.concat(comments)
end

--- A file's text before and after the notice that `stamp` gave it.
---@param contents string
---@return string before
---@return string? after Nil where it has none.
local function around_notice(contents)
  local pattern = "()[#-]+ " .. MARKER:format("(%d+) lines?") .. "\r?\n\r?\n?()"
  local marker, count, stop = contents:match(pattern)
  if not marker then
    return contents, nil
  end
  local lines = {}
  for line in contents:sub(1, marker - 1):gmatch("[^\n]*\n") do
    table.insert(lines, line)
  end
  -- Somebody may have shortened the notice by hand, and what stands above it is theirs.
  for _ = 1, math.min(#lines, math.tointeger(count) or 0) do
    if lines[#lines]:find("^#") or lines[#lines]:find("^%-%-") then
      table.remove(lines)
    end
  end
  return table.concat(lines), contents:sub(stop)
end

---@param contents string
---@return string
function notice.without(contents)
  local before, after = around_notice(contents)
  return before .. (after or "")
end

--- A file that people may edit, with the notice in place of any earlier one. The rest of it stays
--- as it was saved, and so does a file whose author has put the notice there.
---@param path string
---@param contents string
---@param lines string?
---@return string
function notice.stamp(path, contents, lines)
  local mark = contents:sub(1, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK and BYTE_ORDER_MARK or ""
  local before, after = around_notice(contents:sub(#mark + 1))
  local comment = notice.comment(path, lines)
  if not after and files.normalize(before):find(comment, 1, true) then
    return contents
  end
  local _, count = comment:gsub("\n", "")
  local marker = notice.comment(path, MARKER:format(text.count(count, "line")))
  local block = (lines and comment .. marker .. "\n" or ""):gsub(
    "\n",
    contents:match("\r\n") or "\n"
  )
  return mark .. (after and before .. block .. after or block .. before)
end

--- What stamping would change in the spec's files that came from handlegen.
---@param model Model
---@return Change[] changes With paths from the current folder.
function notice.changes_to_spec(model)
  local ours = {}
  for _, folder in ipairs(Shipped.FOLDERS) do
    ours = list.merge(ours, host.embedded(folder))
  end
  return list.filter_map(model.spec.sources, function(source)
    -- In the file that states the notice, a second copy would invite an edit in the wrong place.
    local is_due = source ~= model.spec.by_word.layer[1].source
      and (model.names.notice or notice.without(source.text) ~= source.text)
    local old = is_due and ours[source.name] and host.kind(source.path) and files.read(source.path)
    local new = old and notice.stamp(source.path, old, model.names.notice)
    return old and new ~= old and { path = source.path, old = old, new = new }
  end)
end

--- Gives one sentence for each file that it wrote.
---@param model Model
---@return string[]
function notice.stamp_spec(model)
  return list.map(notice.changes_to_spec(model), function(change)
    Folder.write_file(change.path, assert(change.new))
    return change.path .. " was written, for its notice."
  end)
end

return notice
