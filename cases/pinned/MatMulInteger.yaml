format: 1
cases:
  two-large-products:
    seen: ONNX Runtime 1.32.0, on AVX2 without VNNI, adds pairs of products in 16 bits and gives 32767.
    version: 10
    types: {T1: uint8, T2: int8}
    given: {a: [[200, 200]], b: [[100], [100]]}
    expect: {y: [[40000]]}
