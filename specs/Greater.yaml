# yaml-language-server: $schema=spec.schema.json
format: 2
op: Greater
extends: comparison
rule: Where a is above b.
source: https://onnx.ai/onnx/operators/onnx__Greater.html
signatures:
  7: {T: [ieee-floats]}
  9: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
meaning: {y: a > b}
examples:
  - {given: {a: [2, 1, nan], b: [1, 1, 1]}, expect: {y: [true, false, false]}}
