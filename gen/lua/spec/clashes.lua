-- Names that a spec may choose although a system's header has them too, and how the output gives way.
local list = require("util.list")
local text = require("util.text")

local clashes = {}

--- The functions and variables that <string> declares, of those that could pass for a prefix.
local ALWAYS_GLOBAL = list.set(text.words([[abort abs div exit index puts rand random remove rename
  rewind select system tm uint]]))

--- Those that Python.h adds.
local GLOBAL_WITH_PYTHON =
  list.set(text.words([[access alarm brk ceil clock clone close cos crypt daemon
  digit dup erf exp floor fma fork gamma getter link log nan nice pause pipe pow read revoke round
  setter sin sleep sqrt stat sync tan time trunc write]]))

--- With these prefixes, some of our own names would be the system's. They get an underscore.
local OURS_BY_PREFIX = {
  cuda = { "CUH_VERSION", "CUH_ERROR_UNKNOWN" },
  pthread = { "cuh_mutex_lock", "cuh_mutex_unlock" },
}

--- The layer's sources include these, and would find its own header in their place.
clashes.HEADERS = list.set(text.words([[cuda dlfcn elf errno execinfo features inttypes limits link
  pthread sched stdarg stdbool stddef stdint stdio stdlib string unistd]]))

--- Release 0.2.0 did without these, so a layer of such a name passes the system's header on.
clashes.NEWER_HEADERS = list.set({ "fcntl", "signal", "time" })

--- A namespace cannot share a function's name. `alias` is for clients that do not meet that function.
---@param prefix string
---@return { name: string, alias: string|false }
function clashes.namespace(prefix)
  local is_taken = ALWAYS_GLOBAL[prefix] or GLOBAL_WITH_PYTHON[prefix]
  return {
    name = is_taken and prefix .. "_handles" or prefix,
    alias = GLOBAL_WITH_PYTHON[prefix] and prefix or false,
  }
end

--- Our names that must step aside, as the templates spell them.
---@param prefix string
---@return string[]
function clashes.ours(prefix)
  return OURS_BY_PREFIX[prefix] or {}
end

--- What starts a function's static names, which must not look like the layer's public ones.
---@param prefix string With its underscore.
---@param name string
---@return string
function clashes.static_stem(prefix, name)
  return (name .. "_"):sub(1, #prefix) == prefix and "the_" .. name or name
end

return clashes
