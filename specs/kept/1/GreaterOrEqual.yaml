format: 1
op: GreaterOrEqual
extends: comparison
rule: Where a is above b or equal to it.
source: https://onnx.ai/onnx/operators/onnx__GreaterOrEqual.html
signatures:
  12: {T: [ieee-floats, integers]}
  16: {T: [numbers]}
meaning: {y: a >= b}
examples:
  - {given: {a: [2, 1, 0, nan], b: [1, 1, 1, 1]}, expect: {y: [true, true, false, false]}}
