# yaml-language-server: $schema=spec.schema.json
format: 2
op: RandomNormalLike
extends: [normal-draws, drawn-like]
rule: A tensor of the input's shape, with independent normal draws whose standard deviation is the scale.
source: https://onnx.ai/onnx/operators/onnx__RandomNormalLike.html
signatures:
  1: {T: [ieee-floats], Like: [ieee-floats, integers, bool, string]}
  22: {T: [floats], Like: [numbers, bool, string]}
lowest_opset: 7
examples:
  - {given: {x: [[0, 0]], mean: 3, scale: 2}, expect: {y: [[3, -1]]}}
