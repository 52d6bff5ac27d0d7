# yaml-language-server: $schema=spec.schema.json
format: 2
op: RandomUniform
extends: [uniform-draws, drawn-to-a-shape]
rule: A tensor of the given shape, with independent draws from low to high.
source: https://onnx.ai/onnx/operators/onnx__RandomUniform.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
examples:
  - {given: {shape: [2], low: 3, high: 5}, expect: {y: [3, 4.5]}}
