extends: binary
inputs:
  b: {constants: [0, 3, 0.1, 2**24 + 1, highest(T)]}
outputs: {y: bool}
