# yaml-language-server: $schema=spec.schema.json
format: 2
op: Cast
extends: [conversion, cast-chains]
rule: Each element in another dtype. Floats round to nearest, or toward zero into integers; integers wrap.
source: https://onnx.ai/onnx/operators/onnx__Cast.html
signatures:
  6: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  9: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  13: {T1: [numbers, bool], T2: [numbers, bool]}
  19: {T1: [numbers, bool], T2: [numbers, bool]}
  21: {T1: [numbers, bool], T2: [numbers, bool]}
  23: {T1: [numbers, bool], T2: [numbers, bool]}
  24: {T1: [numbers, bool], T2: [numbers, bool]}
  25: {T1: [numbers, bool], T2: [numbers, bool]}
  28: {T1: [numbers, bool], T2: [numbers, bool]}
lowest_opset: 7
inputs: {x: T1}
attributes:
  to: {type: dtype, of: T2}
scenarios:
  float32-and-back:
    why: Optimisers remove a pair of casts, which is wrong when the first loses something.
    dtypes: [float32]
    outer_type: float32
    after: [{op: Cast}]
  int64-and-back:
    why: Optimisers remove a pair of casts, which is wrong when the first loses something.
    dtypes: [int64]
    outer_type: int64
    after: [{op: Cast}]
examples:
  - {types: {T1: int16, T2: int8}, given: {x: [200, -3]}, expect: {y: [-56, -3]}, reject: {y: [127, 3]}}
  - {types: {T2: int32}, given: {x: [-1.9, 2.5]}, expect: {y: [-1, 2]}}
  - {types: {T2: bool}, given: {x: [-0.0, 0.25, nan]}, expect: {y: [false, true, true]}}
  - {types: {T2: float16}, given: {x: [2049, 2051, 65520]}, expect: {y: [2048, 2052, inf]}}
