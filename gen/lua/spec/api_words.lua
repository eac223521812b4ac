-- The words that describe a C API and its resources. The catalogue is written in them too.

local list = require("util.list")
local words = require("spec.words")

local optional, required = words.optional, words.required

local SAMPLES = optional(
  "expressions",
  "Arguments that work on a real GPU, as C. A call such as `acme_new_key(&key)` fills its argument in. The device tests pass zero for any other.",
  '{ size = "256" }'
)
local MADE_TWICE = optional(
  "made_twice_fact",
  "What equal arguments give again: a new object, the same one, the same one whose ends must come together, or a refusal.",
  '"same"'
)
local NEVER_ZERO =
  optional("names", "The arguments, beside `size`, that must not be zero.", '{ "count" }')

local LENDING = {
  parents = optional(
    "expressions",
    "The arguments that must outlive the result, each with the name of its resource.",
    '{ session = "acme session" }'
  ),
  in_context = optional(
    "flag",
    "Replaces the resource's `lives_in_context` for this call.",
    "false"
  ),
  samples = SAMPLES,
}

local MAKING = list.merge(LENDING, {
  draws_on = optional(
    "expressions",
    "As `parents`, for the arguments that the API keeps alive itself.",
    '{ pool = "memory pool" }'
  ),
  needs_context = optional(
    "flag_fact",
    "A context must be current, although the result does not live in it.",
    "true"
  ),
  made_twice = MADE_TWICE,
  reusable_with = optional(
    "names",
    "The constants with which a used one can stand in for a new one, as it is.",
    '{ "CU_EVENT_DISABLE_TIMING" }'
  ),
  callback = optional(
    "code",
    "The parameters of the function that the call installs, one of which is `data`.",
    '"void *data, int level"'
  ),
  pushes_context = optional("flag", "The result becomes the thread's current context.", "true"),
  never_zero = NEVER_ZERO,
})

local ENDING = {
  needs_context = optional("flag_fact", "The resource's own context must be current.", "true"),
  wants_context = optional(
    "flag_fact",
    "It works in any context, but is only documented for the resource's own. This is assumed where `needs_context` is not given.",
    "true"
  ),
  breaks_capture = optional(
    "capture_fact",
    'It invalidates a stream capture unless it is guarded, or with "always" even then. True is assumed.',
    "true"
  ),
  running_work = optional(
    "running_work_fact",
    'What it does about work that still uses the resource: it waits for it, is ordered after it, spares it, or pulls the resource from under it. "waits" is assumed.',
    '"spares"'
  ),
  waits_for_graphs = optional(
    "flag_fact",
    "It does not return while a graph has work that uses the resource. A function with `ends` then leaves it to finish on a thread of its own.",
    "true"
  ),
  never_zero = NEVER_ZERO,
}

---@type Vocabulary
return {
  api = {
    doc = "A C library whose functions the spec can call. `update` reads its header into the lock, and the layer loads it at first use.",
    example = 'api "acme" { header = "acme.h", files = { "libacme.so.1" }, status = "acme_status", success = "ACME_OK" }',
    namespace = "api",
    keys = {
      header = required("path", "Its header, as `#include` would name it.", '"cublas_v2.h"'),
      header_macro = optional(
        "name",
        "A macro that the header defines. Where it is defined before the layer's C++ header, that takes the library's own enum types, and not ints.",
        '"CUFFT_VER_MAJOR"'
      ),
      include_folder = optional(
        "path",
        "Where the header is, below the toolkit or below the folder that holds the spec. The toolkit's own headers and the compiler's are always searched.",
        '"nvvm/include"'
      ),
      files = required(
        "codes",
        "Its sonames, in the order in which to try them.",
        '{ "libcublas.so.13", "libcublas.so.12" }'
      ),
      first_file_needs = optional(
        "integer",
        "The oldest driver that the first of `files`, and of `windows_files`, works with. On an older one that file is tried last.",
        "13000"
      ),
      windows_files = optional("codes", "Its DLL names.", '{ "cublas64_13.dll" }'),
      status = required(
        "code",
        "The type that its functions give: an enum, an integer or a struct.",
        '"cublasStatus_t"'
      ),
      status_field = optional(
        "name",
        "The field that holds the code, where the status is a struct.",
        '"err"'
      ),
      fails_if_negative = optional(
        "flag",
        "Only a status that is negative, when it is read as signed, is a failure.",
        "true"
      ),
      null_result = optional(
        "name",
        "The `CUresult` for a function that returns a null object and gives no reason. With this key a call can read `out = acme_new(size)`.",
        '"CUDA_ERROR_OUT_OF_MEMORY"'
      ),
      gives_on_failure = optional(
        "flag",
        "A making call that fails may still give an object, which must then be ended. Without this key, nothing in `out` is touched after a failure.",
        "true"
      ),
      status_parameter = optional(
        "flag",
        "A function that returns its object gives the status through its last parameter, if that points to one. Leave that argument out, since the layer passes it.",
        "true"
      ),
      success = required(
        "code",
        "The status for success: a constant or a number.",
        '"CUBLAS_STATUS_SUCCESS"'
      ),
      statuses = optional(
        "name_map",
        "The nearest `CUresult` of each status. Any other failure is `CUDA_ERROR_UNKNOWN`.",
        '{ CUBLAS_STATUS_ALLOC_FAILED = "CUDA_ERROR_OUT_OF_MEMORY" }'
      ),
      status_name = optional(
        "name",
        "Its function that names a status, for reports.",
        '"cublasGetStatusName"'
      ),
      aliases = optional(
        "name_map",
        "Another name that a function is exported under.",
        '{ nvJitLinkDestroy = "__nvJitLinkDestroy_12_0" }'
      ),
      cython_module = optional(
        "code",
        "The module of cuda.bindings that declares it. The Python package asks that where several copies of the library are loaded.",
        '"cuda.bindings.cynvrtc"'
      ),
    },
  },
  resource = {
    doc = "A kind of thing that an API makes and ends. Its calls are patterns, in which `out` is where the call puts it, also as in `out = acme_new(size)`, `it` or `&it` is the thing itself, `size` is its size, and `stream` is the stream that the call is ordered on. An ending call must repeat the making call's argument of the same name.",
    example = [[
resource "acme session" {
  api = "acme",
  type = "acme_session_t",
  made_by = { { "acme_open(out, flags)" } },
  ended_by = { { "acme_close(it)", breaks_capture = false } },
}]],
    namespace = "resource",
    name_shape = "title",
    keys = {
      api = optional("name", "Its API. The default is the driver.", '"cublas"'),
      type = required("code", "The type of its value.", '"cublasHandle_t"'),
      source = optional(
        "text",
        "Where its facts come from, unless a fact names its own source.",
        '"driver 580"'
      ),
      reason = optional(
        "text",
        "Why it replaces the catalogue's resource of this name.",
        '"Driver 600 differs."'
      ),
      made_by = optional(
        "patterns",
        "The calls that make one.",
        '{ { "cufftCreate(out)" } }',
        MAKING
      ),
      lent_by = optional(
        "patterns",
        "The calls that give one which the caller must not end.",
        '{ { "cuDeviceGetMemPool(out, device)" } }',
        LENDING
      ),
      ended_by = optional(
        "patterns",
        "The calls that end one. The first is the usual one.",
        '{ { "cufftDestroy(it)" } }',
        ENDING
      ),
      reset_by = optional(
        "codes",
        "The calls that put every setting of a used one back to its default. With this key, even an empty one, a factory can have `recycles`. A call that the loaded library lacks is skipped, and `update` stops at a setter that the spec does not name.",
        '{ "cublasSetSmCountTarget(it, 0)" }'
      ),
      lives_in_context = optional(
        "flag",
        "It is made in the current context, and is lost with it. For a library's resource, true is assumed.",
        "true"
      ),
      ends_with_context = optional(
        "flag_fact",
        "It is of no use after its context, though it is not made in one.",
        "true"
      ),
      is_tied_to_thread = optional(
        "flag_fact",
        "Only its maker's thread can be trusted to end it.",
        "true"
      ),
      outlasts_frees = optional(
        "flag_fact",
        "It must not end behind a queued free of what draws on it.",
        "true"
      ),
      loses_memory = optional(
        "flag_fact",
        "Its device memory does not come back when it ends.",
        "true"
      ),
      made_twice = MADE_TWICE,
      is_memory = optional("flag", "Its value is an address.", "true"),
      is_attachment = optional(
        "flag",
        "It has no value of its own, as a mapping has only its address.",
        "true"
      ),
      is_often_left = optional(
        "flag",
        "Programs seldom end it, so the fake driver does not count it.",
        "true"
      ),
      use = optional(
        "code",
        "How the device tests show one to work: a call of its library, or the name of a `Use`.",
        '"curandGenerateSeeds(it)"'
      ),
      needs_devices = optional(
        "integer",
        "The device tests skip it on a machine with fewer GPUs.",
        "2"
      ),
      needs_hardware = optional(
        "text",
        "What the device tests lack to try it at all.",
        '"a buffer from a graphics API"'
      ),
    },
  },
}
