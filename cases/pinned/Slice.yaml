format: 1
cases:
  backward-to-int-max:
    seen: ONNX Runtime 1.32.0 gives [3, 2, 1], as if the end were INT_MIN.
    version: 13
    types: {T: float32, Tind: int64}
    given: {x: [1, 2, 3], starts: [-1], ends: [highest(Tind)], axes: [0], steps: [-1]}
    expect: {y: []}
