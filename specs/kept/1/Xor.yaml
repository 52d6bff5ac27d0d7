format: 1
op: Xor
extends: logic
rule: Where exactly one tensor is true.
source: https://onnx.ai/onnx/operators/onnx__Xor.html
signatures:
  7: {T: [bool]}
meaning: {y: a != b}
examples:
  - {given: {a: [true, true, false], b: [true, false, false]}, expect: {y: [false, true, false]}}
