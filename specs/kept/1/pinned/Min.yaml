format: 1
cases:
  nan-by-one-element:
    seen: ONNX Runtime gives 10 first up to 1.18, and NaN first later. Both pass, and the releases diverge.
    version: 13
    types: {T: float32}
    given: {x1: [[nan], [1], [20]], x2: [10]}
    expect: {y: [[nan], [1], [10]]}
