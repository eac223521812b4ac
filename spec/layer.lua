layer {
  format = 3,
}
