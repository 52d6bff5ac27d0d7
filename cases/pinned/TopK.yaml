format: 1
cases:
  ties:
    seen: The evaluator of onnx 1.17.0 gives the indices 2 and 1.
    version: 11
    types: {T: float32}
    given: {x: [7, 7, 7], k: [2]}
    expect: {values: [7, 7], indices: [0, 1]}
