-- The words of a spec and of a lock, except those for functions, whose keys are in model/keys/.
local words = require("spec.words")

local optional, required = words.optional, words.required

local DOC = required("text", "One sentence for the header and the reference.", '"A module."')
local PARAMS =
  optional("codes", "Its parameters, each written as in C.", '{ "CUdeviceptr ptr", "size_t size" }')
local ROLE = optional(
  "name",
  "What the type stands for in the hand-written runtime, which knows types by their roles and not by their names.",
  '"stream"'
)
local TESTS = optional(
  "table",
  "What only the generated tests need to know.",
  '{ sample = "get_primary_context" }',
  {
    sample = optional(
      "name",
      "The function or fixture that makes a value of this type for the tests.",
      '"get_primary_context"'
    ),
  }
)
local NUMBER = required("integer", "The code's number, which `update` watches.", "700")
local KEYWORD = required(
  "text",
  "Words that the driver's description of the code must contain.",
  '"illegal memory access"'
)
local SINCE =
  optional("integer", "The first toolkit that has the code, as `CUDA_VERSION`.", "12080")
local REASON =
  required("text", "Why, for the reviewer.", '"Neither header asks for a new process."')

---@type Vocabulary
return {
  layer = {
    doc = "Settings of the whole layer. A spec has exactly one.",
    example = 'layer { format = 3, prefix = "acme", library = "acmehandles" }',
    keys = {
      format = required("integer", "The version of the spec's language, from 1 to 3.", "3"),
      prefix = optional(
        "name",
        "Starts every C name, before an underscore. The default is `cuh`.",
        '"acme"'
      ),
      library = optional(
        "name",
        "Names the library and its header. The default is `cuhandle`.",
        '"acmehandles"'
      ),
      package = optional(
        "dotted",
        "Names the Python package, which may lie inside another. The default is the library's name.",
        '"acme.gpu._handles"'
      ),
      error_base = optional(
        "member",
        "An exception class of your own, which `CUDAError` derives from. It is made with the message alone.",
        '"acme.gpu.errors.CUDAError"'
      ),
      error_class = optional(
        "member",
        "An exception class of your own, which is `CUDAError` itself, in place of `error_base`.",
        '"acme.gpu.errors.CUDAError"'
      ),
      python_cleanup = optional(
        "cleanup_thread",
        "Where Python drops the owners of finished work: `any_thread`, the default, or `main_thread`.",
        '"main_thread"'
      ),
      warning_base = optional(
        "member",
        "A warning class of your own, which `CUDAWarning` derives from.",
        '"acme.gpu.errors.CUDAWarning"'
      ),
      explain_error = optional(
        "member",
        "A function of your own, which takes an error's `code` and `api`. The text that it gives, unless that is `None`, is added to the message.",
        '"acme.gpu.errors.explain"'
      ),
      notice = optional(
        "lines",
        "Your licence or SPDX lines, which start every file that handlegen writes. `generate` and `update` also keep them current in the lock, `errors.lua` and the copies of families.",
        '"SPDX-License-Identifier: MIT"'
      ),
      layout = optional(
        "layout",
        "With `lean` the C layer is one header and one source file, and git ignores the tests and the reference. The default is `full`.",
        '"lean"'
      ),
      with = optional(
        "names",
        "What a lean layer has beside C: `tracking`, `cpp`, or `python`, which brings the other two.",
        '{ "cpp" }'
      ),
      omit = optional(
        "names",
        "Families to leave out, by file name without `.lua`.",
        '{ "nvvm", "graphics" }'
      ),
      without = optional(
        "names",
        "Kinds of output to leave out: `cpp`, which `python` needs, `python`, `docs`, `tests` or `device_tests`.",
        '{ "python" }'
      ),
      sticky_base_exception = optional(
        "flag",
        "`StickyCUDAError` derives from `BaseException`, so `except Exception` lets it pass.",
        "true"
      ),
    },
  },
  use = {
    doc = "Takes families and functions from handlegen by name, with all that they need. They follow handlegen's upgrades. A declaration of your own with the same name wins.",
    example = 'use { "stream", "deviceptr_alloc" }',
    has_rows = true,
    can_repeat = true,
  },
  runtime = {
    doc = "Includes a runtime part, which is a folder of hand-written C under `runtime/` in the templates. A part that offers a step or a body is included as soon as the spec names that, so only your own parts need this word.",
    example = 'runtime "tracing"',
    namespace = "runtime",
  },
  handle = {
    doc = "A counted handle type.",
    example = 'handle "ModuleHandle" { doc = "A module.", raw = "CUmodule" }',
    namespace = "symbol",
    keys = {
      doc = DOC,
      raw = required(
        "code",
        "The type of the raw value, which is a pointer or an integer.",
        '"CUmodule"'
      ),
      role = ROLE,
      fields = optional(
        "codes",
        "What every handle of the type stores. A number can have a default.",
        '{ "ContextHandle context", "int device_id = -1" }'
      ),
      registry = optional(
        "flag",
        "Live handles can be found by their raw value, so a `ref` gives the handle that owns the value.",
        "true"
      ),
      skips_superseded = optional(
        "flag",
        "If the driver gives a handle's raw value to a newer resource, as it can after a context is reset, the older handle's release destroys nothing.",
        "true"
      ),
      raw_can_die = optional(
        "flag",
        "The raw value can become null while the handle is held, as a graph's does. Only a `body` can make such a handle.",
        "true"
      ),
      python = optional(
        "code",
        "The class of cuda.bindings that `as_py` gives. The default is the driver's class for the raw type, or else `int`.",
        '"nvrtc.nvrtcProgram"'
      ),
      null_is_none = optional("flag", "`as_py` gives `None` for a null raw value.", "true"),
      tests = TESTS,
    },
  },
  transaction = {
    doc = "A prepared change. It is committed by a function or abandoned by its release, and is never shared.",
    example = 'transaction "PreparedAttachment" { doc = "Staged owners.", role = "prepared_attachment" }',
    namespace = "symbol",
    keys = { doc = DOC, role = ROLE, tests = TESTS },
  },
  callback = {
    doc = "The type of a function that the caller supplies. It has no result.",
    example = 'callback "Notifier" { doc = "Hears of a free.", params = { "CUdeviceptr ptr" } }',
    namespace = "symbol",
    keys = { doc = DOC, params = PARAMS, role = ROLE },
  },
  step = {
    doc = "A hand-written C function that a list of calls can name beside the driver's functions.",
    example = 'step "cuh_trace" { doc = "Logs a pointer.", params = { "CUdeviceptr ptr" } }',
    namespace = "step",
    keys = {
      doc = DOC,
      returns = optional(
        "code",
        "The type of its result. A step that can fail gives `CUresult`.",
        '"CUresult"'
      ),
      params = PARAMS,
      calls = optional("names", "The driver functions that it needs.", '{ "cuStreamSynchronize" }'),
      waits = optional(
        "flag",
        "It returns once running work is done, so a release may take memory away after it.",
        "true"
      ),
      bookkeeping = optional(
        "flag",
        "It neither waits nor calls the driver, so a release that only runs it keeps the host's lock.",
        "true"
      ),
      survives_fork = optional(
        "flag",
        "It touches only this process's memory or descriptors, so as a release it also runs in a forked child.",
        "true"
      ),
      any_caller = optional(
        "flag",
        "It takes none of the program's own locks, so even an allocation may run it when it collects a pending release.",
        "true"
      ),
      samples = optional(
        "values",
        "What the generated tests pass to a parameter that ends up in this step.",
        '{ fd = "fixture_descriptor" }'
      ),
    },
  },
  library = {
    doc = "The destroy function of a library that has no `api`, for adopting its objects. It must give an `int` that is zero for success.",
    example = 'library "nvrtcDestroyProgram" { files = { "libnvrtc.so.13" }, takes = "address" }',
    namespace = "step",
    keys = {
      files = required("codes", "The library's sonames.", '{ "libnvrtc.so.13", "libnvrtc.so.12" }'),
      windows_files = optional(
        "codes",
        "The library's DLL names. Without them, on Windows only a release that goes `through` a given function can find it.",
        '{ "nvrtc64_130_0.dll", "nvrtc64_120_0.dll" }'
      ),
      takes = required(
        "passing",
        "Whether the function takes the object itself, or the address of a variable that holds it. No header tells the generator, and the wrong answer corrupts memory.",
        '"value"'
      ),
      aliases = optional(
        "names",
        "Other names that the function is exported under.",
        '{ "__nvJitLinkDestroy_12_0" }'
      ),
      cython_module = optional(
        "code",
        "The module of cuda.bindings that declares the function. The Python package asks it where several copies of the library are loaded.",
        '"cuda.bindings.cynvrtc"'
      ),
    },
  },
  driver = {
    doc = "Chooses a variant of a driver function, states the facts of one that is newer than the catalogue, or overrules the catalogue.",
    example = 'driver "cuCtxSynchronize" { version = 13000 }',
    namespace = "driver",
    keys = {
      version = optional(
        "integer",
        "Calls the variant of this version, instead of the one that `cuda.h` selects.",
        "13000"
      ),
      reason = optional(
        "text",
        "Why the catalogue is wrong about this function. Overruling any of its facts needs one.",
        '"Driver 600 no longer minds a capture."'
      ),
      makes = optional(
        "text",
        "The call makes a resource of this name, which is one of the catalogue's or a new one.",
        '"widget"'
      ),
      lends = optional(
        "text",
        "The call gives a resource of this name that the caller must not end.",
        '"widget"'
      ),
      ends = optional("text", "The call ends a resource of this name.", '"widget"'),
      arguments = optional(
        "code",
        "A name for each argument. `out` is where the resource is put, and `it` is the resource itself. An ending call must repeat the making call's argument of the same name.",
        '"out, module, size"'
      ),
      parents = optional(
        "names",
        "The `arguments` that the resource lives in, and so must keep alive.",
        '{ "module" }'
      ),
      needs_context = optional(
        "flag",
        "A making call uses the current context, and its resource is lost with that. An ending call needs that same context current.",
        "true"
      ),
      breaks_capture = optional(
        "flag",
        "The call invalidates a stream capture, so a release must guard it. A new ending call is guarded unless this is false.",
        "true"
      ),
      made_twice = optional(
        "made_twice",
        "What a making call gives for the same arguments again: a new object, the same one, or the same one whose ends must all come together.",
        '"same"'
      ),
      running_work = optional(
        "running_work",
        "What an ending call does about work that still uses the resource: it waits for it, is ordered after it, spares it, or pulls the resource from under it.",
        '"pulls"'
      ),
    },
  },
  accept = {
    doc = "Accepts a change to the layout of a type, the value of a constant, or the prototype of a library's function. `update` prints the whole line.",
    example = 'accept "CU_STREAM_NON_BLOCKING" { now = "2", reason = "All callers are rebuilt." }',
    namespace = "accept",
    keys = {
      now = required(
        "text",
        "The new value, or a checksum of the new layout, so that no later change is accepted unseen.",
        '"2"'
      ),
      reason = REASON,
    },
  },
  stand_in = {
    doc = "Has the layer define a constant or a type itself on toolkits that lack it, from what the lock holds.",
    example = 'stand_in "CU_GREEN_CTX_DEFAULT_STREAM" { before = 12040 }',
    namespace = "stand_in",
    keys = {
      before = required("integer", "The first toolkit that has it, as `CUDA_VERSION`.", "12040"),
    },
  },
  evidence = {
    doc = "The words by which the headers' comments mark an error's class. A spec has exactly one.",
    example = 'evidence { sticky = "must be terminated and relaunched", context_fatal = "cannot be used anymore" }',
    keys = {
      sticky = required("text", "Marks a sticky code.", '"must be terminated and relaunched"'),
      context_fatal = required("text", "Marks a context-fatal code.", '"cannot be used anymore"'),
    },
  },
  sticky = {
    doc = "A driver error after which the process must be restarted.",
    example = 'sticky "CUDA_ERROR_ILLEGAL_ADDRESS" { number = 700, keyword = "illegal memory access" }',
    namespace = "code",
    keys = { number = NUMBER, keyword = KEYWORD, since = SINCE },
  },
  context_fatal = {
    doc = "A driver error that ends its context.",
    example = 'context_fatal "CUDA_ERROR_ASSERT" { number = 710, keyword = "assert" }',
    namespace = "code",
    keys = { number = NUMBER, keyword = KEYWORD, since = SINCE },
  },
  ordinary = {
    doc = "A driver error that sounds fatal and is not, with the reason.",
    example = 'ordinary "CUDA_ERROR_ECC_UNCORRECTABLE" { number = 214, reason = "No header says so." }',
    namespace = "code",
    keys = { number = NUMBER, reason = REASON },
  },
  waiver = {
    doc = "Accepts that the comment on a driver or runtime code implies another class than the spec gives it.",
    example = 'waiver "cudaErrorAssert" { marked = "sticky", reason = "The driver disagrees." }',
    namespace = "waiver",
    keys = {
      marked = required("class", "The class that the comment implies.", '"sticky"'),
      reason = REASON,
      number = optional("integer", "Accepts that a runtime code now has this number.", "710"),
    },
  },

  lock = {
    doc = "The lock's own version, and the toolkit's.",
    in_lock = true,
    keys = {
      format = required("integer", "Its format.", "2"),
      toolkit = required("integer", "CUDA_VERSION.", "13000"),
    },
  },
  driver_codes = { doc = "Each CUresult.", in_lock = true, has_rows = true },
  runtime_codes = { doc = "Each cudaError.", in_lock = true, has_rows = true },
  driver_types = { doc = "Each typedef of cuda.h.", in_lock = true, has_rows = true },
  layouts = { doc = "Each type that the layer reaches.", in_lock = true, has_rows = true },
  constants = { doc = "Each constant that the layer reaches.", in_lock = true, has_rows = true },
  api_entries = {
    doc = "What the spec names of an API.",
    in_lock = true,
    has_rows = true,
    namespace = "api_entries",
  },
  driver_functions = { doc = "Each variant of each function.", in_lock = true, has_rows = true },
}
