# yaml-language-server: $schema=spec.schema.json
format: 2
op: Ceil
extends: rounding
rule: The least whole number that is not below each element.
source: https://onnx.ai/onnx/operators/onnx__Ceil.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: ceil(x)}
examples:
  - {given: {x: [-0.5, 1.5, 2, inf]}, expect: {y: [0, 2, 2, inf]}}
