format: 1
cases:
  flattened-zeros:
    seen: The evaluator of onnx 1.24.0 takes only the last axis, as version 13 does, and gives 1/3.
    version: 11
    types: {T: float32}
    given: {x: 0}
    shapes: {x: [1, 2, 3]}
    expect: {y: [[[1 / 6, 1 / 6, 1 / 6], [1 / 6, 1 / 6, 1 / 6]]]}
