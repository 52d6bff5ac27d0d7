# yaml-language-server: $schema=spec.schema.json
format: 2
op: Abs
extends: [unary, wrapping]
rule: The absolute value of each element.
source: https://onnx.ai/onnx/operators/onnx__Abs.html
signatures:
  6: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
lowest_opset: 7
meaning: {y: abs(x)}
examples:
  - {given: {x: [-2.5, 0, 3, -inf]}, expect: {y: [2.5, 0, 3, inf]}}
