format: 1
cases:
  maximum-of-one-element:
    seen: ONNX's evaluator up to 1.20.1 raises an error.
    version: 18
    types: {T: float32, Tind: int64}
    form: fed
    given: {x: [[1, 2], [3, 4]], indices: [[0, 1]], updates: [9], reduction: "'max'"}
    expect: {y: [[1, 9], [3, 4]]}
