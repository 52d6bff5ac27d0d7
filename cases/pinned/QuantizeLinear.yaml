format: 1
cases:
  ties-with-an-odd-zero-point:
    seen: OpenVINO 2026.5.1 adds the zero point before it rounds, and gives [2, 2, 4].
    version: 13
    types: {T1: float32, T2: float32, T3: uint8}
    given: {x: [0.5, 1.5, 2.5], scale: 1, zero_point: 1}
    expect: {y: [1, 3, 3]}
