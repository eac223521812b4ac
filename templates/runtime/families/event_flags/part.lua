part { doc = "What an event's flags say of it." }

step "cuh_flags_enable_timing" {
  doc = "Tells whether an event with these flags is timed.",
  returns = "bool",
  params = { "unsigned int flags" },
}

step "cuh_flags_block" {
  doc = "Tells whether a wait for an event with these flags sleeps.",
  returns = "bool",
  params = { "unsigned int flags" },
}

step "cuh_flags_enable_ipc" {
  doc = "Tells whether an event with these flags can be exported.",
  returns = "bool",
  params = { "unsigned int flags" },
}
