layer {
  format = 3,
  package = "acme.gpu._handles",
  error_base = "acme.gpu.errors.CUDAError",
  warning_base = "acme.gpu.errors.CUDAWarning",
  explain_error = "acme.gpu.errors.explain",
}
