# yaml-language-server: $schema=spec.schema.json
format: 2
op: BitwiseXor
extends: bitwise
rule: The bits that are set in exactly one tensor.
source: https://onnx.ai/onnx/operators/onnx__BitwiseXor.html
signatures:
  18: {T: [integers]}
meaning: {y: a ^ b}
examples:
  - {given: {a: [12, -1], b: [10, -128]}, expect: {y: [6, 127]}}
