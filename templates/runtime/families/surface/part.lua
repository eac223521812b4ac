part {
  doc = "The one header that generated functions and a user's own bodies include. Every layer has it.",
}
