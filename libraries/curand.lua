api "curand" {
  header = "curand.h",
  header_macro = "CURAND_VER_MAJOR",
  files = { "libcurand.so.10" },
  windows_files = { "curand64_10.dll" },
  status = "curandStatus_t",
  success = "CURAND_STATUS_SUCCESS",
  statuses = {
    CURAND_STATUS_NOT_INITIALIZED = "CUDA_ERROR_NOT_INITIALIZED",
    CURAND_STATUS_INITIALIZATION_FAILED = "CUDA_ERROR_NOT_INITIALIZED",
    CURAND_STATUS_ALLOCATION_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    CURAND_STATUS_TYPE_ERROR = "CUDA_ERROR_INVALID_VALUE",
    CURAND_STATUS_OUT_OF_RANGE = "CUDA_ERROR_INVALID_VALUE",
    CURAND_STATUS_ARCH_MISMATCH = "CUDA_ERROR_NOT_SUPPORTED",
  },
}

resource "cuRAND generator" {
  api = "curand",
  type = "curandGenerator_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  use = "curandGenerateSeeds(it)",
  made_by = {
    { "curandCreateGenerator(out, type)", samples = { type = "CURAND_RNG_PSEUDO_DEFAULT" } },
  },
  ended_by = {
    {
      "curandDestroyGenerator(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}

handle "CurandGeneratorHandle" {
  doc = "A cuRAND generator.",
  raw = "curandGenerator_t",
}

factory "create_curand_generator" {
  doc = "Creates a generator that works on a stream. Its type is a curandRngType_t. It refuses a stream that is capturing. Its state is made at once, so that its first use spoils no capture.",
  returns = "CurandGeneratorHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream", "curandRngType_t type" },
  create = {
    "cuh_refuse_capture(h_stream)",
    "curandCreateGenerator(out, type)",
    "curandSetStream(raw, h_stream)",
    "curandGenerateSeeds(raw)",
  },
}

status "seed_curand_generator" {
  doc = "Gives a generator a seed, and makes its state anew. cuRAND's own setter leaves that to the next use, which then spoils a capture. Call it outside any capture.",
  params = {
    "ContextHandle h_context",
    "CurandGeneratorHandle h_generator",
    "unsigned long long seed",
  },
  context = "h_context",
  call = {
    "curandSetPseudoRandomGeneratorSeed(h_generator, seed)",
    "curandGenerateSeeds(h_generator)",
  },
}

ref "curand_generator_ref" {
  doc = "Borrows a cuRAND generator.",
  returns = "CurandGeneratorHandle",
  params = { "curandGenerator_t generator" },
}
