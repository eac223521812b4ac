-- The text of a call, or of a catalogue's pattern.

local call_text = {}

--- `out = f(a)` reads as `f(out, a)`, so that no later stage cares how a library gives its object.
---@param written string
---@return string? name Nil where the text is no call.
---@return string[] arguments
---@return boolean is_assigned
function call_text.split(written)
  local target, rest = written:match("^%s*([%a_][%w_]*)%s*=(.*)")
  local name, inside = (rest or written):match("^%s*([%a_][%w_]*)%s*%((.*)%)%s*$")
  local arguments = { target }
  for piece in (inside and inside:find("%S") and inside .. "," or ""):gmatch("([^,]*),") do
    arguments[#arguments + 1] = piece
  end
  return name, arguments, target ~= nil
end

return call_text
