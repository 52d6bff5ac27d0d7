format: 1
op: Round
extends: rounding
rule: The nearest whole number, and the even one for a half.
source: https://onnx.ai/onnx/operators/onnx__Round.html
signatures:
  11: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: round(x)}
examples:
  - {given: {x: [0.9, 1.5, 2.5, -4.5]}, expect: {y: [1, 2, 2, -4]}, reject: {y: [0, 1, 3, -5]}}
