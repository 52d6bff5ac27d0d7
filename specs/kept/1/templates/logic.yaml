extends: binary
inputs:
  b: {constants: [0, 1]}
