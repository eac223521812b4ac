-- The words of a spec and of a lock. Validation, editor annotations and the reference follow it.

---@alias Shape "text"|"name"|"code"|"names"|"codes"|"flag"|"integer"|"class"|"keeps"|"values"

---@class Key
---@field shape Shape
---@field doc string
---@field required boolean?

---@class Word
---@field doc string
---@field keys table<string, Key>?  Nil for a word that takes no table.
---@field namespace string?  Where its name must be unique; nil for a word that takes no name.
---@field in_lock boolean?
---@field has_rows boolean? Its table is a list of strings, which toolkit/lock.lua reads.
---@field returns_directly boolean?

---@param shape Shape
---@param doc string
---@return Key
local function optional(shape, doc)
  return { shape = shape, doc = doc }
end

---@param shape Shape
---@param doc string
---@return Key
local function required(shape, doc)
  return { shape = shape, doc = doc, required = true }
end

---@type table<string, Key>
local FUNCTION_KEYS = {
  doc = required("text", "One line for the header."),
  returns = required("code", "The type of the result."),
  params = optional("codes", "C declarations, each led by `out` or `inout` where it is one."),
  optional = optional("names", "Parameters that may be null or empty."),
  empty_gives_empty = optional("flag", "A null or empty input succeeds with an empty handle."),
  context = optional("name", "The context that the call runs in."),
  prepare = optional("code", "A driver call made first; `&name` there makes a local."),
  create = optional("code", "The driver call that makes the resource, in `out`."),
  green_create = optional("code", "Replaces `create`, with no switch, on a green context."),
  raw = optional("code", "The raw value, where no call gives it in `out`."),
  release = optional("code", "The call that ends `raw`: of the driver, a step or a library."),
  before_release = optional("code", "A step that runs just before `release`."),
  release_context = optional("name", "The kept context or deallocation stream to release in."),
  no_release = optional("text", "Why the resource is never released."),
  borrowed = optional("flag", "The result owns nothing, as a `ref`'s does."),
  keeps = optional("keeps", "What stays alive: parameters, and `field = source` pairs."),
  stores = optional("values", "Plain fields of the handle: `field = source`."),
  shares = optional("name", "The parameter whose count the result shares, for a `body`."),
  reuses = optional("name", "A registered handle that has this field is returned instead."),
  unregistered = optional("flag", "The new handle stays out of its type's registry."),
  borrows_without = optional("name", "With this host object null, or the host gone, it borrows."),
  call = optional("code", "The driver call."),
  undo = optional("code", "The driver call that reverses `call` if restoration fails."),
  irreversible = optional("flag", "A failed restoration shows only in `restore_status`."),
  field = required("name", "The field of the handle to read."),
  body = optional("name", "A function in the runtime that does the work, after the checks."),
  cached = optional("name", "A function in the runtime that is asked first, and may give empty."),
  calls = optional("names", "Driver functions that it needs."),
  may_call = optional("names", "Driver functions that its body checks for itself."),
  release_calls = optional("names", "Driver functions that its result needs later."),
  bookkeeping = optional("flag", "The body keeps the host's lock, unless it gives it up itself."),
  reports = optional("flag", "A call makes one report."),
  samples = optional("values", "Arguments for the tests: a literal, a function or a fixture."),
  also_with = optional("values", "Other arguments for a second round of the same tests."),
}

---@param doc string
---@param names string
---@param returns_directly boolean?
---@return Word
local function function_word(doc, names, returns_directly)
  local keys = {}
  for name in ("doc " .. names):gmatch("%S+") do
    keys[name] = FUNCTION_KEYS[name]
  end
  return { doc = doc, keys = keys, namespace = "symbol", returns_directly = returns_directly }
end

local MAKER = [[returns params optional empty_gives_empty raw release before_release
  release_context no_release keeps stores shares reuses unregistered borrows_without body calls
  release_calls samples also_with bookkeeping ]]

local NUMBER = required("integer", "Its number, which `update` watches.")
local KEYWORD = required("text", "Words expected in the driver's description of it.")
local SINCE = optional("integer", "The first toolkit that has it, as `CUDA_VERSION`.")
local REASON = required("text", "Why, for the reviewer.")
local SAMPLE = optional("name", "The function or fixture that makes one for the tests.")

---@type table<string, Word>
return {
  layer = {
    doc = "Settings of the whole layer. A spec has exactly one.",
    keys = {
      format = required("integer", "The spec's format version: 1."),
      prefix = optional("name", "Starts every C name, before an underscore. Default: `cuh`."),
      library = optional("name", "Names the library and its header."),
      package = optional("name", "Names the Python package. Default: the library's name."),
      omit = optional("names", "Families to leave out, by file name without `.lua`."),
      sticky_base_exception = optional("flag", "`StickyCUDAError` derives from `BaseException`."),
    },
  },
  runtime = {
    doc = "Includes the hand-written C in this folder of `runtime/`, `fake/` and `fixtures/`.",
    namespace = "runtime",
  },
  handle = {
    doc = "A counted handle type.",
    namespace = "symbol",
    keys = {
      doc = FUNCTION_KEYS.doc,
      raw = required("code", "The type of the raw value: a pointer or an integer."),
      fields = optional("codes", "What every box holds, as `Type name` or `Type name = default`."),
      registry = optional("flag", "Live handles can be found by their raw value."),
      skips_superseded = optional("flag", "No destroy once a newer handle has the raw value."),
      raw_can_die = optional("flag", "The raw value is read through the box; only for bodies."),
      python = optional("code", "Its class in cuda.bindings, as `module.Class`."),
      null_is_none = optional("flag", "`as_py` gives None for a null raw value."),
      sample = SAMPLE,
    },
  },
  transaction = {
    doc = "A prepared change that is committed or abandoned, and never shared.",
    namespace = "symbol",
    keys = { doc = FUNCTION_KEYS.doc, sample = SAMPLE },
  },
  callback = function_word("The type of a function that the caller supplies.", "params"),
  factory = function_word(
    "A fallible function that makes a handle.",
    MAKER .. "context prepare create green_create borrowed cached"
  ),
  wrap = function_word("A fallible function that makes a handle for a given raw value.", MAKER),
  ref = function_word(
    "Gives the registered handle of a raw value, or borrows it. It cannot fail.",
    "returns params empty_gives_empty",
    true
  ),
  constant = function_word("Borrows a fixed raw value.", "returns raw", true),
  accessor = function_word("Reads a field of a handle.", "returns params field", true),
  status = function_word(
    "Any other fallible function.",
    [[params optional context call undo irreversible body calls may_call release_calls samples
      also_with bookkeeping]]
  ),
  procedure = function_word(
    "A hand-written function with no result.",
    "params optional body may_call reports samples bookkeeping"
  ),
  step = {
    doc = "A function in the runtime that one step of a declaration can name.",
    namespace = "step",
    keys = {
      doc = FUNCTION_KEYS.doc,
      returns = optional("code", "The type of the result, if any."),
      params = FUNCTION_KEYS.params,
      calls = FUNCTION_KEYS.calls,
      bookkeeping = optional("flag", "As a release, it keeps the host's lock."),
      survives_fork = optional("flag", "As a release, it also runs in a forked child."),
    },
  },
  library = {
    doc = "A destroy function, `int (void **)`, of a library other than the driver.",
    namespace = "step",
    keys = {
      files = required("codes", "The library's sonames, the preferred one first."),
      cython_module = optional("code", "The module of cuda.bindings that declares the function."),
      aliases = optional("names", "Other names that the function is exported under."),
    },
  },
  driver = {
    doc = "Facts about a driver function.",
    namespace = "driver",
    keys = {
      version = optional("integer", "Pins the variant of this version instead of cuda.h's."),
      breaks_capture = optional("flag", "A release must relax the capture mode to call it."),
    },
  },
  evidence = {
    doc = "The words by which the headers' comments mark a class. A spec has exactly one.",
    keys = {
      sticky = required("text", "Marks a sticky code."),
      context_fatal = required("text", "Marks a context-fatal code."),
    },
  },
  sticky = {
    doc = "A driver error after which the process must be restarted.",
    namespace = "code",
    keys = { number = NUMBER, keyword = KEYWORD, since = SINCE },
  },
  context_fatal = {
    doc = "A driver error that ends its context.",
    namespace = "code",
    keys = { number = NUMBER, keyword = KEYWORD, since = SINCE },
  },
  ordinary = {
    doc = "A driver error that looks worse than it is classed.",
    namespace = "code",
    keys = { number = NUMBER, reason = REASON },
  },
  waiver = {
    doc = "Accepts that the comment on a driver or runtime code implies another class.",
    namespace = "waiver",
    keys = {
      marked = required("class", "The class that the comment implies."),
      reason = REASON,
      number = optional("integer", "Accepts that a runtime code now has this number."),
    },
  },

  lock = {
    doc = "The lock's own version, and the toolkit's.",
    in_lock = true,
    keys = { format = required("integer", "1."), toolkit = required("integer", "CUDA_VERSION.") },
  },
  driver_codes = { doc = "Each CUresult.", in_lock = true, has_rows = true },
  runtime_codes = { doc = "Each cudaError.", in_lock = true, has_rows = true },
  driver_types = { doc = "Each typedef of cuda.h.", in_lock = true, has_rows = true },
  driver_functions = { doc = "Each variant of each function.", in_lock = true, has_rows = true },
}
