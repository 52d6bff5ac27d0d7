# yaml-language-server: $schema=spec.schema.json
format: 1
op: Relu
rule: A negative element becomes 0.
source: https://onnx.ai/onnx/operators/onnx__Relu.html
helper: true
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
  14: {T: [floats, signed]}
inputs: {x: T}
outputs: {y: T}
meaning: {y: "maximum(x, 0)"}
examples:
  - {given: {x: [-1, 0, 2]}, expect: {y: [0, 0, 2]}}
