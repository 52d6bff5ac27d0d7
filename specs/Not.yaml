# yaml-language-server: $schema=spec.schema.json
format: 2
op: Not
extends: unary
rule: The negation of each element.
source: https://onnx.ai/onnx/operators/onnx__Not.html
signatures:
  1: {T: [bool]}
lowest_opset: 7
meaning: {y: not x}
examples:
  - {given: {x: [true, false]}, expect: {y: [false, true]}}
