-- Translates declarations of spec format 1 into format 2. Nothing else knows the old spellings.
-- A value of the wrong shape is moved as it is, so that validation still reports it.
local list = require("util.list")
local text = require("util.text")

local FUNCTION_WORDS = list.set(text.words("factory wrap status procedure"))

--- The steps that a spec of release 0.1.0 declared, and that the runtime's parts declare now.
local RELEASED_STEPS = list.set(text.words([[cuh_buffer_free cuh_deallocator_run
  cuh_deallocator_run_registered cuh_descriptor_close cuh_mempool_owning_device
  cuh_mempool_revoke_access]]))

local CYTHON_MODULES = {
  nvJitLinkDestroy = "cuda.bindings.cynvjitlink",
  nvrtcDestroyProgram = "cuda.bindings.cynvrtc",
  nvvmDestroyProgram = "cuda.bindings.cynvvm",
}

--- Format 1 gave each role to a type by its name, or else to the first type of this raw type.
---@type { role: string, word: string, name: string, raw: string? }[]
local ROLES = {
  { role = "context", word = "handle", name = "ContextHandle", raw = "CUcontext" },
  { role = "stream", word = "handle", name = "StreamHandle", raw = "CUstream" },
  { role = "device_pointer", word = "handle", name = "DevicePtrHandle" },
  { role = "memory_pool", word = "handle", name = "MemoryPoolHandle" },
  { role = "graph", word = "handle", name = "GraphHandle" },
  { role = "graph_node", word = "handle", name = "GraphNodeHandle" },
  { role = "graph_exec", word = "handle", name = "GraphExecHandle" },
  { role = "prepared_attachment", word = "transaction", name = "PreparedAttachment" },
  { role = "prepared_child_update", word = "transaction", name = "PreparedChildGraphUpdate" },
  { role = "prepared_exec_attachment", word = "transaction", name = "PreparedExecAttachment" },
  { role = "deallocator", word = "callback", name = "MRDeallocCallback" },
}

--- Moves each of `names` that the declaration has into a new table, and gives that.
---@param settings table
---@param names string
---@return table?
local function take(settings, names)
  local taken = {}
  for _, name in ipairs(text.words(names)) do
    taken[name], settings[name] = settings[name], nil
  end
  return next(taken) and taken or nil
end

---@param settings table
local function translate_function(settings)
  if settings.green_create and settings.create then
    settings.create, settings.green_create =
      { settings.create, if_green = settings.green_create }, nil
  end
  if settings.prepare and settings.create then
    settings.create, settings.prepare = { settings.prepare, settings.create }, nil
  end
  if settings.undo and settings.call then
    settings.call, settings.undo = { settings.call, undo = settings.undo }, nil
  end
  if settings.before_release and settings.release then
    settings.release, settings.before_release = { settings.before_release, settings.release }, nil
  end
  if settings.shares and settings.keeps == nil then
    settings.keeps, settings.shares = { settings.shares }, nil
  end
  local described = type(settings.body) == "string"
    and take(settings, "cached calls may_call release_calls")
  if described then
    described.name, settings.body = settings.body, described
  end
  -- Format 1 never ran a function in a context that it did not name.
  if settings.context == nil and (settings.create or settings.call) then
    settings.context = false
  end
  settings.tests = settings.tests or take(settings, "samples also_with reports")
end

---@param declarations Declaration[]
local function assign_roles(declarations)
  for _, rule in ipairs(ROLES) do
    local chosen, is_stated
    for _, declaration in ipairs(declarations) do
      local name = declaration.name
      is_stated = is_stated or declaration.settings.role == rule.role
      if declaration.word == rule.word and name == rule.name then
        chosen = declaration
      elseif
        declaration.word == rule.word
        and rule.raw
        and declaration.settings.raw == rule.raw
      then
        local is_first = not chosen or chosen.name ~= rule.name and name < chosen.name
        chosen = is_first and declaration or chosen
      end
    end
    if chosen and not is_stated then
      chosen.settings.role = chosen.settings.role or rule.role
    end
  end
end

---@param declaration Declaration
local function translate(declaration)
  local word, settings = declaration.word, declaration.settings
  if FUNCTION_WORDS[word] then
    translate_function(settings)
  elseif word == "handle" or word == "transaction" then
    settings.tests = settings.tests or take(settings, "sample")
    settings.role = settings.role or settings.raw == "int" and "descriptor" or nil
  elseif word == "library" then
    settings.takes = settings.takes or "address"
    settings.cython_module = settings.cython_module or CYTHON_MODULES[declaration.name]
  elseif word == "driver" then
    -- Format 1 had no catalogue, so this could only ask for a guard.
    settings.reason = settings.reason
      or settings.breaks_capture and "A spec of format 1 asks for a guard."
      or nil
    settings.breaks_capture = settings.breaks_capture or nil
  end
end

--- Corrects what the spec of release 0.1.0 got wrong, wherever a declaration still says it.
---@param declaration Declaration
---@param all Declaration[]
local function correct(declaration, all)
  local settings = declaration.settings
  if tostring(settings.before_release):find("^%s*cuh_mempool_revoke_access%s*%(") then
    -- Revoking a pool's access at its release faulted work that was still queued.
    local properties =
      tostring(settings.create):match("^%s*cuMemPoolCreate%s*%(%s*out%s*,(.*)%)%s*$")
    settings.before_release = nil
    settings.create = properties
        and { settings.create, ("cuh_mempool_reset_access(raw,%s)"):format(properties) }
      or settings.create
  end
  local registers_streams = tostring(settings.prepare):find("^%s*cuStreamGetCtx%s*%([^,]*,[^,]*$")
    and list.find(all, function(other)
      local fields = type(other.settings.fields) == "table" and other.settings.fields or {}
      return other.name == "StreamHandle"
        and other.settings.registry
        and fields[1] == "ContextHandle context"
    end)
  if registers_streams then
    settings.prepare = settings.prepare:gsub("cuStreamGetCtx", "cuh_stream_context")
  end
end

--- What the safe use of a released function needs beside it, if anything.
---@param declaration Declaration
---@return Declaration?
local function companion_of(declaration)
  local name, settings = declaration.name, declaration.settings
  local library = type(settings.release) == "string"
    and settings.release:match("^([%w_]+)%(&raw%)$")
  if name == "create_child_graph_handle" and settings.returns == "GraphHandle" then
    return list.merge(declaration, {
      word = "status",
      name = "graph_record_move",
      settings = {
        doc = "Records that the driver moved a root graph into a node. `h_child` then keeps its parent.",
        params = { "GraphHandle h_child", "GraphHandle h_parent", "CUgraphNode owner_node" },
        body = "cuh_graph_move",
      },
    })
  elseif
    CYTHON_MODULES[library]
    and declaration.word == "wrap"
    and type(settings.params) == "table"
  then
    return list.merge(declaration, {
      name = name .. "_with_destroy",
      settings = list.merge(settings, {
        doc = ("Adopts an object that the %s at the address `destroy` destroys."):format(library),
        params = list.concat(settings.params, { "void *destroy" }),
        release = { settings.release, through = "destroy" },
      }),
    })
  end
end

---@param declarations Declaration[]
---@return Declaration[]
local function additions(declarations)
  local taken = list.set(list.pluck(declarations, "name"))
  return list.filter(list.filter_map(declarations, companion_of), function(companion)
    return not taken[companion.name]
  end)
end

---@param declarations Declaration[]
---@return Declaration[]
return function(declarations)
  declarations = list.filter(declarations, function(declaration)
    return not (declaration.word == "step" and RELEASED_STEPS[declaration.name])
  end)
  local named = list.filter(declarations, function(declaration)
    return type(declaration.name) == "string" and type(declaration.settings) == "table"
  end)
  for _, declaration in ipairs(named) do
    correct(declaration, named)
    translate(declaration)
  end
  assign_roles(named)
  return list.concat(declarations, additions(named))
end
