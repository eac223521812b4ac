factory "create_link_state" {
  doc = "Starts a link. The options must outlive it.",
  returns = "CuLinkHandle",
  params = {
    "ContextHandle h_context",
    "unsigned int count",
    "CUjit_option *options",
    "void **values",
  },
  optional = { "options", "values" },
  context = "h_context",
  create = "cuLinkCreate(count, options, values, out)",
}
