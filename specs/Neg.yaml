# yaml-language-server: $schema=spec.schema.json
format: 2
op: Neg
extends: [unary, wrapping, widened]
rule: Each element with its sign flipped.
source: https://onnx.ai/onnx/operators/onnx__Neg.html
signatures:
  6: {T: [ieee-floats, signed]}
  13: {T: [floats, signed]}
lowest_opset: 7
meaning: {y: -x}
examples:
  - {given: {x: [-2.5, 3, inf]}, expect: {y: [2.5, -3, -inf]}}
