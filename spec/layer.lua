layer {
  format = 1,
}
