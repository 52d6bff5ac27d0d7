# yaml-language-server: $schema=spec.schema.json
format: 2
op: RandomNormal
extends: [normal-draws, drawn-to-a-shape]
rule: A tensor of the given shape, with independent normal draws whose standard deviation is the scale.
source: https://onnx.ai/onnx/operators/onnx__RandomNormal.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
examples:
  - {given: {shape: [2], mean: 3, scale: 2}, expect: {y: [3, -1]}}
