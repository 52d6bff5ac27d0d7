# yaml-language-server: $schema=spec.schema.json
format: 2
op: Less
extends: comparison
rule: Where a is below b.
source: https://onnx.ai/onnx/operators/onnx__Less.html
signatures:
  7: {T: [ieee-floats]}
  9: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
meaning: {y: a < b}
examples:
  - {given: {a: [0, 1, nan], b: [1, 1, 1]}, expect: {y: [true, false, false]}}
