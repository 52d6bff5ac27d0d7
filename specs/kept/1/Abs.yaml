format: 1
op: Abs
extends: [unary, wrapping]
rule: The absolute value of each element.
source: https://onnx.ai/onnx/operators/onnx__Abs.html
signatures:
  13: {T: [numbers]}
meaning: {y: abs(x)}
examples:
  - {given: {x: [-2.5, 0, 3, -inf]}, expect: {y: [2.5, 0, 3, inf]}}
