# yaml-language-server: $schema=spec.schema.json
format: 2
op: Min
extends: [variadic, extremum, pairwise-extremum]
rule: The least of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Min.html
signatures:
  6: {T: [ieee-floats]}
  8: {T: [ieee-floats]}
  12: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
lowest_opset: 7
meaning: {y: least(terms), neutral: inf}
examples:
  - {given: {x1: [1, 5, nan, nan], x2: [4, 4, 4, 4], x3: 3}, expect: {y: [1, 3, nan, 3]}, reject: {y: [3, 4, 4, inf]}}
