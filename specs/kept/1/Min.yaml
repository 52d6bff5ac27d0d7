format: 1
op: Min
extends: [variadic, extremum, pairwise-extremum]
rule: The least of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Min.html
signatures:
  13: {T: [numbers]}
meaning: {y: least(terms), neutral: inf}
examples:
  - {given: {x1: [1, 5, nan, nan], x2: [4, 4, 4, 4], x3: 3}, expect: {y: [1, 3, nan, 3]}, reject: {y: [3, 4, 4, inf]}}
