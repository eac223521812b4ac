part {
  doc = "Events that tell when the work that was on a stream at some moment has finished.",
  parts = { "owners", "site" },
  calls = { "cuStreamGetId" },
}
