format: 1
cases:
  row-of-strings:
    seen: ONNX Runtime 1.32.0 copies only the first string of the row, and leaves the second empty.
    version: 13
    types: {T: string, Tind: int64}
    given: {x: [[a, b], [c, d]], indices: [1]}
    expect: {y: [[c, d]]}
