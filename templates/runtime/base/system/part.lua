part {
  doc = "The operating system, the driver's loader, the host's hooks and reports. Every layer has it.",
  calls = { "cuCtxGetCurrent", "cuCtxGetId" },
}
