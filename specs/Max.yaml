# yaml-language-server: $schema=spec.schema.json
format: 2
op: Max
extends: [variadic, extremum, pairwise-extremum, widened]
rule: The greatest of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Max.html
signatures:
  6: {T: [ieee-floats]}
  8: {T: [ieee-floats]}
  12: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
lowest_opset: 7
meaning: {y: largest(terms), neutral: -inf}
examples:
  - {given: {x1: [1, 5, nan, nan], x2: [2, 2, 2, 2], x3: 3}, expect: {y: [3, 5, nan, 3]}, reject: {y: [2, 3, 2, -inf]}}
