# yaml-language-server: $schema=spec.schema.json
format: 2
op: Mul
extends: [binary, wrapping, nearly-neutral, followed]
rule: The product of two tensors, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Mul.html
signatures:
  7: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  14: {T: [numbers]}
inputs:
  b: {constants: [0, 1, -1, 2, 0.1, "above(1, T)", 2**24 + 1]}
meaning: {y: a * b}
accuracy: {ulps: 1, source: WebNN mul}
examples:
  - {given: {a: [1.5, inf], b: [-2, 0]}, expect: {y: [-3, nan]}, reject: {y: [3, 0]}}
