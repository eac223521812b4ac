layer {
  format = 2,
}
