format: 1
cases:
  no-rows-by-vector:
    seen: ONNX Runtime up to 1.29.0 raises an error.
    version: 13
    types: {T: float32}
    form: fed
    given: {a: 0, b: [1, 2, 3]}
    shapes: {a: [0, 3]}
    expect: {y: []}
