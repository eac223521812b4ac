api "zstd" {
  header = "zstd.h",
  files = { "libzstd.so.1" },
  status = "size_t",
  success = "0",
  fails_if_negative = true,
  null_result = "CUDA_ERROR_OUT_OF_MEMORY",
  status_name = "ZSTD_getErrorName",
}

resource "compressor" {
  api = "zstd",
  type = "ZSTD_CCtx *",
  lives_in_context = false,
  made_by = { { "out = ZSTD_createCCtx()" } },
  ended_by = {
    { "ZSTD_freeCCtx(it)", needs_context = false, breaks_capture = false, running_work = "spares" },
  },
}

handle "CompressorHandle" { doc = "A compressor.", raw = "ZSTD_CCtx *" }

factory "create_compressor" {
  doc = "Creates a compressor whose window has 2 to the power of `window` bytes.",
  returns = "CompressorHandle",
  params = { "int window" },
  create = { "out = ZSTD_createCCtx()", "ZSTD_CCtx_setParameter(raw, ZSTD_c_windowLog, window)" },
}
