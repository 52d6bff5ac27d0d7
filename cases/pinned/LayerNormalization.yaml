format: 1
cases:
  common-offset:
    seen: ONNX Runtime up to 1.26.0 takes the variance in one pass, where it cancels, and gives -316 and 316.
    version: 17
    types: {T: float32, U: float32}
    given: {x: [[30000, 30002]], Scale: [1, 1]}
    expect: {y: [[-0.999995, 0.999995]]}
