-- What format 3 added. A handlegen that stops at format 2 would call these mistakes, so a spec that
-- has one must say by its version, or by its lock's, that it needs a newer handlegen.
local list = require("util.list")
local mentions = require("spec.mentions")
local text = require("util.text")

local NEWER_KEYS = list.set(text.words([[defaults fails_if_negative first_file_needs
  gives_on_failure header_macro null_result status_field status_parameter waits_for_graphs]]))

--- Shipped functions, for `use`.
local NEWER_FUNCTIONS =
  list.set(text.words("create_event get_runtime_context seed_curand_generator"))

--- The runtime's steps and bodies.
local NEWER_OFFERS = list.set(text.words([[cuh_deallocator_registered cuh_flags_block
  cuh_flags_enable_ipc cuh_flags_enable_timing cuh_primary_context_of cuh_refuse_capture
  cuh_refuse_owned_memory_fd cuh_refuse_owned_semaphore_fd cuh_runtime_context
  cuh_wait_for_device]]))

---@param settings table
---@return string?
local function newer_key(settings)
  local ending = list.find(
    type(settings.ended_by) == "table" and settings.ended_by or {},
    function(entry)
      return type(entry) == "table" and newer_key(entry)
    end
  )
  return list.find(list.keys(list.merge(settings, ending or {})), function(key)
    return NEWER_KEYS[key]
  end)
end

---@param model Model
---@param declaration Declaration
---@param own_steps table<string, boolean>
---@return string? word
local function newer_word(model, declaration, own_steps)
  local settings, fn = declaration.settings or {}, model.function_named[declaration.name]
  local stores_for_release = fn
    and list.find(fn.slots, function(slot)
      return not slot.is_field and slot.source.call
    end)
  return newer_key(settings)
    or stores_for_release and "stores"
    or list.find(list.keys(mentions({ settings })), function(name)
      return NEWER_OFFERS[name] and not own_steps[name]
        or declaration.word == "use" and NEWER_FUNCTIONS[name]
    end)
end

--- The first of the spec's own declarations that its versions do not cover, and the word to blame.
---@param model Model
---@return Declaration?
---@return string? word
return function(model)
  local lock = model.spec.by_word.lock[1]
  if model.spec.format > 2 or lock and lock.settings.format > 2 then
    return nil, nil
  end
  local own_steps = list.set(list.pluck(model.spec.by_word.step, "name"))
  for _, declaration in ipairs(model.spec.declarations) do
    local word = not declaration.source.is_shipped and newer_word(model, declaration, own_steps)
    if word then
      return declaration, word
    end
  end
  return nil, nil
end
