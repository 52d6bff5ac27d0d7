format: 1
cases:
  to-int32-then-bool:
    seen: ONNX Runtime up to 1.23.2 merges the two casts, and gives true for all three.
    version: 13
    types: {T1: float32, T2: int32}
    after: [{op: Cast}]
    outer_type: bool
    given: {x: [0.5, -0.75, 2]}
    expect: {y2: [false, false, true]}
