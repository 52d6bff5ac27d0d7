# yaml-language-server: $schema=spec.schema.json
format: 2
op: RandomUniformLike
extends: [uniform-draws, drawn-like]
rule: A tensor of the input's shape, with independent draws from low to high.
source: https://onnx.ai/onnx/operators/onnx__RandomUniformLike.html
signatures:
  1: {T: [ieee-floats], Like: [ieee-floats, integers, bool, string]}
  22: {T: [floats], Like: [numbers, bool, string]}
lowest_opset: 7
examples:
  - {given: {x: [[0, 0]], low: 3, high: 5}, expect: {y: [[3, 4.5]]}}
