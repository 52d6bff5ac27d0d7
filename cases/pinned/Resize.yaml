format: 1
cases:
  tie-in-the-middle:
    seen: ONNX Runtime up to 1.26.0 rounds the coordinate 6.5 to just under that, and gives 6.
    version: 13
    types: {T: float32, U: float32}
    given: {x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13], sizes: [1], mode: "'nearest'", nearest_mode: "'round_prefer_ceil'"}
    expect: {y: [7]}
