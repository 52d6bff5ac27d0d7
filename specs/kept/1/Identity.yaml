format: 1
op: Identity
extends: unary
rule: The output is a copy of the input.
source: https://onnx.ai/onnx/operators/onnx__Identity.html
signatures:
  1: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  14: {T: [numbers, bool]}
  16: {T: [numbers, bool]}
  19: {T: [numbers, bool]}
  21: {T: [numbers, bool]}
  23: {T: [numbers, bool]}
  24: {T: [numbers, bool]}
  25: {T: [numbers, bool]}
lowest_opset: 7
meaning: {y: x}
examples:
  - {given: {x: [-1, nan]}, expect: {y: [-1, nan]}}
