format: 1
op: And
extends: logic
rule: Where both tensors are true.
source: https://onnx.ai/onnx/operators/onnx__And.html
signatures:
  7: {T: [bool]}
meaning: {y: a and b}
examples:
  - {given: {a: [true, true, false], b: [true, false, false]}, expect: {y: [true, false, false]}}
