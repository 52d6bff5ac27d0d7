format: 1
op: LessOrEqual
extends: comparison
rule: Where a is below b or equal to it.
source: https://onnx.ai/onnx/operators/onnx__LessOrEqual.html
signatures:
  12: {T: [ieee-floats, integers]}
  16: {T: [numbers]}
meaning: {y: a <= b}
examples:
  - {given: {a: [0, 1, 2, nan], b: [1, 1, 1, 1]}, expect: {y: [true, true, false, false]}}
