-- Names that a spec cannot use, because some generated file could not.
local Problems = require("util.problems")
local list = require("util.list")
local newer_names = require("spec.released.newer_names")
local text = require("util.text")

local reserved = {}

---@type { [1]: string, [2]: string }[]
local GROUPS = {
  {
    "C",
    [[auto break case char const continue default do double else enum extern float for goto if
    inline int long register restrict return short signed sizeof static struct switch typedef union
    unsigned void volatile while asm typeof typeof_unqual bool true false NULL errno assert offsetof
    stdin stdout stderr linux unix main malloc free size_t intptr_t uintptr_t uint32_t uint64_t EOF
    st_atime st_ctime st_mtime math_errhandling]],
  },
  {
    "C++",
    [[alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await
    co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete
    dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr operator
    or or_eq private protected public reinterpret_cast requires static_assert static_cast template
    this thread_local throw try typeid typename using virtual wchar_t xor xor_eq]],
  },
  {
    "Cython",
    [[False None True api as async await cdef cimport complex cpdef cppclass ctypedef def del elif
    except exec finally from fused gil global import in include is lambda nogil nonlocal object pass
    print raise readonly with yield bint DEF IF ELIF ELSE]],
  },
}

---@type table<string, string>
local language_of = {}
for _, group in ipairs(GROUPS) do
  for _, word in ipairs(text.words(group[2])) do
    language_of[word] = group[1]
  end
end

local LOCALS = list.set(text.words([[out raw box base scope status pause result restored undone
  guard found restore_status pointer cydriver capi trial_begin_call trial_begin_release
  trial_check_result trial_end_call trial_restore_status trial_adopted trial_mark trial_left_since
  trial_left_to_caller trial_may_end]]))

local LAYER_NAMES = list.set(text.words([[init version set_host driver_info error_class error_name
  is_sticky runtime_is_sticky runtime_error_name as_cu as_intptr as_opaque as_py is_empty retain
  release Box Host DriverInfo ErrorClass OpaqueHandle HostObject DeallocationStream HANDLE_RETURN
  HANDLE_RUNTIME_RETURN register_warning_category attach_rollback_failure as_c as_handle capi cydriver
  std make_error str PyObject CUDAWarning CUresult]]))

local PYTHON_WORDS = list.set(text.words([[False None True and as assert async await break cdef
  cimport class continue cpdef ctypedef def del elif else except finally for from global if import
  in include is lambda nonlocal not or pass raise return try while with yield]]))

--- Rejects a name that C, C++ or Cython has a use for.
---@param name string
function reserved.check(name)
  local language = language_of[name] or (name:find("^_") or name:find("__", 1, true)) and "C++"
  if language then
    Problems.fail_check("'%s' is reserved in %s", name, language)
  elseif name:find("^cuh_") or name:find("^CU[%u_]*_") or name:find("^cu%u") then
    Problems.fail_check("'%s' is reserved: CUDA's names or the layer's start that way", name)
  end
end

--- For a Python module or a name within one.
---@param path string With dots.
function reserved.check_python(path)
  for name in path:gmatch("[^.]+") do
    if PYTHON_WORDS[name] then
      Problems.fail_check("'%s' is reserved in Python or Cython", name)
    end
  end
end

--- For a parameter, a field or a local, which share a scope with generated variables.
---@param name string
---@param model Model? Its types' names are taken too.
function reserved.check_variable(name, model)
  reserved.check(name)
  if model and (model.toolkit.types[name] or model.declared[name]) then
    Problems.fail_check("'%s' is the name of a type; choose another", name)
  elseif model and model.spec.format > 1 and name:find("^%u[%u%d_]+$") then
    Problems.fail_check("'%s' could be a macro of some header; write it in lower case", name)
  end
  if LOCALS[name] then
    Problems.fail_check("'%s' is reserved for the generated code", name)
  end
end

--- For a variable that only some generated functions have.
---@param params { name: string }[]
---@param name string
function reserved.check_unused(params, name)
  if list.set(list.pluck(params, "name"))[name] then
    Problems.fail_check("'%s' is reserved for the generated code", name)
  end
end

--- For a function or a type.
---@param name string
---@param format integer The spec's.
function reserved.check_symbol(name, format)
  reserved.check(name)
  if LAYER_NAMES[name] or format > 1 and (newer_names.prefixed[name] or newer_names.bare[name]) then
    Problems.fail_check("'%s' is reserved: every layer has it", name)
  end
end

return reserved
