-- The lean layout: the C layer as one header and one source file, with all else out of git's sight.
local Joiner = require("output.joining")
local Problems = require("util.problems")
local list = require("util.list")

local lean = {}

local SOURCE_HEAD = [[
/*
 * All of the layer, in three parts: what the runtime declares, the functions of the spec, and the
 * runtime itself. It needs a C11 compiler and the headers of the CUDA Toolkit, and links no CUDA.
 */
#include "%s.h"
]]

--- Tells the paths that the output's own .gitignore keeps out of git.
---@param outputs table<string, string>
---@return fun(path: string): boolean
function lean.ignoring(outputs)
  local ignored = {}
  for name in outputs[".gitignore"]:gmatch("\n/([^\n]+)") do
    ignored[name] = true
  end
  return function(path)
    return ignored[path] or ignored[path:match("^[^/]*/?")] or false
  end
end

---@param model Model
---@return table<string, boolean>
local function part_macros(model)
  local is_defined = {}
  for name in pairs(model.parts) do
    is_defined[(model.prefix .. "has_" .. name):upper()] = model.included[name] and true or false
  end
  return is_defined
end

---@param drafts table<string, Draft>
---@param pattern string
---@return string[]
local function paths_like(drafts, pattern)
  return list.filter(list.keys(drafts), function(path)
    return path:find(pattern)
  end)
end

---@param title string
---@return string
local function heading(title)
  local rule = ("="):rep(94)
  return ("/* %s\n * %s\n * %s */"):format(rule, title, rule)
end

---@param text string
---@return Draft
local function joined(text)
  return { text = text, origin = "spec/ and templates/", template_path = "the lean layout" }
end

--- Separate files may each have a static of one name, and one file may not.
---@param drafts table<string, Draft>
---@param paths string[]
local function refuse_shared_statics(drafts, paths)
  local home_of = {}
  for _, path in ipairs(paths) do
    for name in drafts[path].text:gmatch("%f[%w_]static [^(=;[{\n]-([%w_]+) ?[(=;[]") do
      local other = home_of[name]
      local is_at_top =
        drafts[path].text:find("\n[%u_ ]*static [^(=;[{\n]-%f[%w_]" .. name .. " ?[(=;[]")
      if
        is_at_top
        and other
        and other ~= path
        and not (other:find("/os_") and path:find("/os_"))
      then
        local message = "%s and %s both define '%s', and the lean layout joins them; rename one"
        Problems.exit_now(drafts[path].template_path, 1, message:format(other, path, name))
      end
      home_of[name] = is_at_top and path or other
    end
  end
end

--- The system's own headers define many macros, so the files that include them come last.
---@param drafts table<string, Draft>
---@return string[]
local function runtime_sources(drafts)
  local system = paths_like(drafts, "^src/runtime/os_.*%.c$")
  return list.concat(
    list.filter(paths_like(drafts, "^src/runtime/.*%.c$"), function(path)
      return not list.set(system)[path]
    end),
    system
  )
end

---@param model Model
---@param drafts table<string, Draft>
---@return Draft header
---@return string[] files Those that it holds.
local function join_header(model, drafts)
  local path = ("include/%s.h"):format(model.names.library)
  local head, body = drafts[path].text:match("^(.-#define [%w_]+\n)(.*)\n#endif\n$")
  local joiner = Joiner.new(drafts, part_macros(model), {})
  joiner:add(path, list.merge(drafts[path], { text = body or drafts[path].text }))
  return joined(joiner:finish(head or "") .. (head and "\n#endif\n" or "")), joiner:files()
end

---@param model Model
---@param drafts table<string, Draft>
---@param in_header string[]
---@return Draft
local function join_source(model, drafts, in_header)
  local families, runtime = paths_like(drafts, "^src/[^/]*%.c$"), runtime_sources(drafts)
  refuse_shared_statics(drafts, list.concat(runtime, families))
  local joiner = Joiner.new(drafts, part_macros(model), in_header)
  local macro = model.prefix:upper() .. "%s_JOINED_FILES"
  joiner:add_text(macro:format("BEGIN"))
  joiner:add_text(heading("What the runtime declares"))
  joiner:add("layer.h", drafts["src/runtime/layer.h"], true)
  for _, group in ipairs({ { "The functions of the spec", families }, { "The runtime", runtime } }) do
    joiner:add_text(heading(group[1]))
    for _, path in ipairs(group[2]) do
      joiner:add(path, drafts[path], true)
    end
  end
  joiner:add_text(macro:format("END"))
  return joined(joiner:finish(SOURCE_HEAD:format(model.names.library)))
end

--- The tests reach inside the layer, so its own headers move to them.
---@param model Model
---@param drafts table<string, Draft> By path. It is changed.
function lean.join_c(model, drafts)
  local library = model.names.library
  local header, in_header = join_header(model, drafts)
  local source = join_source(model, drafts, in_header)
  for _, path in ipairs(list.keys(drafts)) do
    local draft, name = drafts[path], path:match("[^/]*$")
    local moved = path:match("^src/(runtime/.*%.h)$") or path:match("^include/(.*_.*)$")
    drafts[path] = nil
    if moved and name ~= library .. ".h" then
      drafts["tests/" .. moved] = list.set(in_header)[name]
          and joined(("#include <%s.h>\n"):format(library))
        or draft
    end
  end
  drafts[("include/%s.h"):format(library)], drafts[("src/%s.c"):format(library)] = header, source
end

--- C++ counts references inline, so its header holds the layout of a box.
---@param model Model
---@param drafts table<string, Draft>
function lean.join_cpp(model, drafts)
  local library = model.names.library
  local header, box =
    drafts[("include/%s.hpp"):format(library)], drafts[("tests/%s_box.h"):format(library)]
  local inlined = box.text:gsub('#include "[%w_]*_compiler.h"\n', "")
  header.text = header.text:gsub(
    '#include "[%w_]*_box.h"\n',
    { [('#include "%s_box.h"\n'):format(library)] = inlined }
  )
end

--- The host's C reaches inside the layer, so it includes the one source file, and is compiled in its place.
---@param model Model
---@param drafts table<string, Draft>
function lean.join_python(model, drafts)
  local folder = ("python/%s/"):format((model.names.package:gsub("%.", "/")))
  local in_layer = list.map(paths_like(drafts, "^tests/.*%.h$"), function(path)
    return path:match("[^/]*$")
  end)
  local own = { folder .. "python_host.h", folder .. "python_drain.h", model.names.library .. ".h" }
  local joiner = Joiner.new(
    {},
    part_macros(model),
    list.concat(
      in_layer,
      list.map(own, function(path)
        return path:match("[^/]*$")
      end),
      { "Python.h" }
    )
  )
  for _, path in ipairs(paths_like(drafts, "^python/.*%.c$")) do
    joiner:add(path, drafts[path], true)
    drafts[path] = nil
  end
  local head = '#include "python_host.h"\n\n#include "python_drain.h"\n#include "%s.c"\n'
  drafts[folder .. "python_host.c"] = joined(joiner:finish(head:format(model.names.library)))
end

return lean
