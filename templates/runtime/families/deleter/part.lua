part {
  doc = "Owners that the program's own function deletes.",
  offers = { "fixture_deleter", "fixture_deletable" },
}

role "deleter" {
  doc = "The function that deletes an owner's object.",
  type = "Deleter",
  params = { "void *address" },
  sample = "fixture_deleter",
}

step "cuh_deleter_run" {
  doc = "Runs a deleter.",
  params = { "Deleter deleter", "void *address" },
  bookkeeping = true,
  samples = { address = "fixture_deletable" },
}
