# yaml-language-server: $schema=spec.schema.json
format: 2
op: Identity
extends: unary
rule: The output is a copy of the input.
source: https://onnx.ai/onnx/operators/onnx__Identity.html
signatures:
  1: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  14: {T: [numbers, bool]}
  16: {T: [numbers, bool]}
  19: {T: [numbers, bool, narrow-19]}
  21: {T: [numbers, bool, narrow-21]}
  23: {T: [numbers, bool, narrow-23]}
  24: {T: [numbers, bool, narrow-24]}
  25: {T: [numbers, bool, narrow-25]}
lowest_opset: 7
meaning: {y: x}
examples:
  - {given: {x: [-1, nan]}, expect: {y: [-1, nan]}}
