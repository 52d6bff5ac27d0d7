# yaml-language-server: $schema=spec.schema.json
format: 2
op: BitCast
rule: Each element's bits, read as another dtype of the same width.
source: https://onnx.ai/onnx/operators/onnx__BitCast.html
signatures:
  26: {T1: [numbers, bool, narrow-25], T2: [numbers, bool, narrow-25]}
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
families:
  narrow-pairs:
    why: Every bit pattern of a narrow dtype, in lengths that leave the last byte part empty.
    choices:
      T1: [int8, uint8, bool, narrow-25]
      T2: [int8, uint8, bool, narrow-25]
      shape: {flat: [259], odd-rows: [37, 7]}
    require: [bits(T1) == bits(T2), T1 != T2, isnarrow(T1) or isnarrow(T2), T2 != bool or count(shape) == 1]
    inputs:
      x: {shape: shape, fill: "reinterpret((place + 7 * row) % (2 if T1 == bool or T2 == bool else 256), raw, T1)"}
    define: {raw: uint8 if bits(T1) == 8 else uint4 if bits(T1) == 4 else uint2}
examples:
  - {types: {T1: float4_e2m1fn, T2: int4}, given: {x: [0.5, 6, -6]}, expect: {y: [1, 7, -1]}}
  - {types: {T2: uint32}, given: {x: [1, -2]}, expect: {y: [0x3F800000, 0xC0000000]}}
