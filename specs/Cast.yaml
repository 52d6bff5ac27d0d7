# yaml-language-server: $schema=spec.schema.json
format: 1
op: Cast
rule: Each element is converted to another dtype. Chains use it only where that is exact.
source: https://onnx.ai/onnx/operators/onnx__Cast.html
helper: true
signatures:
  6: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  9: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  13: {T1: [numbers, bool], T2: [numbers, bool]}
inputs: {x: T1}
attributes:
  to: {type: dtype, of: T2}
outputs: {y: T2}
meaning: {y: "cast(x, T2)"}
examples:
  - {types: {T1: int32, T2: float16}, given: {x: [-3, 2048]}, expect: {y: [-3, 2048]}}
