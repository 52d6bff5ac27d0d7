format: 1
op: BitwiseOr
extends: bitwise
rule: The bits that are set in either tensor.
source: https://onnx.ai/onnx/operators/onnx__BitwiseOr.html
signatures:
  18: {T: [integers]}
meaning: {y: a | b}
examples:
  - {given: {a: [12, 1], b: [10, -128]}, expect: {y: [14, -127]}}
