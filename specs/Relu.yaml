# yaml-language-server: $schema=spec.schema.json
format: 2
op: Relu
extends: [unary, nan-through-maximum, activation, widened]
rule: A negative element becomes 0.
source: https://onnx.ai/onnx/operators/onnx__Relu.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
  14: {T: [floats, signed]}
lowest_opset: 7
meaning: {y: "maximum(x, 0)", dropped: 0}
examples:
  - {given: {x: [-1, 0, 2, -inf]}, expect: {y: [0, 0, 2, 0]}}
