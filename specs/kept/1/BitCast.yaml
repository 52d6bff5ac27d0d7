format: 1
op: BitCast
rule: Each element's bits, read as another dtype of the same width.
source: https://onnx.ai/onnx/operators/onnx__BitCast.html
signatures:
  26: {T1: [numbers, bool], T2: [numbers, bool]}
inputs: {x: T1}
attributes:
  to: {type: dtype, of: T2}
outputs: {y: T2}
crossing: lean
meaning: {y: "reinterpret(x, T1, T2)"}
corners:
  nan-input:
    when: isnan(x) and not isfloat(T2) or isnan(x) and T1 != T2
    readings:
      any-payload: {why: The payload of a NaN never fails a case., undefined: true}
settings: {default: {when: bits(T1) == bits(T2)}}
avoid: T2 == bool and not 0 <= x <= 1
examples:
  - {types: {T2: uint32}, given: {x: [1, -2]}, expect: {y: [0x3F800000, 0xC0000000]}}
