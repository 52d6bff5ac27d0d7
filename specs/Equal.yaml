# yaml-language-server: $schema=spec.schema.json
format: 2
op: Equal
extends: comparison
rule: Where two tensors are equal. NaN equals nothing, and the zeros are equal.
source: https://onnx.ai/onnx/operators/onnx__Equal.html
signatures:
  7: {T: [int32, int64, bool]}
  11: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  19: {T: [numbers, bool]}
meaning: {y: a == b}
examples:
  - {given: {a: [1, nan, 0], b: [1, nan, -0.0]}, expect: {y: [true, false, true]}}
