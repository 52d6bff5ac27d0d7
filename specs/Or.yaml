# yaml-language-server: $schema=spec.schema.json
format: 2
op: Or
extends: logic
rule: Where either tensor is true.
source: https://onnx.ai/onnx/operators/onnx__Or.html
signatures:
  7: {T: [bool]}
meaning: {y: a or b}
examples:
  - {given: {a: [true, true, false], b: [true, false, false]}, expect: {y: [true, true, false]}}
