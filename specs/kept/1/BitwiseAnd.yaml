format: 1
op: BitwiseAnd
extends: bitwise
rule: The bits that are set in both tensors.
source: https://onnx.ai/onnx/operators/onnx__BitwiseAnd.html
signatures:
  18: {T: [integers]}
meaning: {y: a & b}
examples:
  - {given: {a: [12, -1], b: [10, -128]}, expect: {y: [8, -128]}}
