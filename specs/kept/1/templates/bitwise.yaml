extends: binary
inputs:
  b: {constants: [0, -1, 85, highest(T)]}
