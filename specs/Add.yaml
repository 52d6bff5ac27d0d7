# yaml-language-server: $schema=spec.schema.json
format: 2
op: Add
extends: [binary, wrapping, nearly-neutral, followed]
rule: The sum of two tensors, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Add.html
signatures:
  7: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  14: {T: [numbers]}
inputs:
  b: {constants: [0, 1, 0.1, 1e-8, 2**24 + 1]}
meaning: {y: a + b}
accuracy: {ulps: 1, source: WebNN add}
examples:
  - {given: {a: [[1], [inf]], b: [2, -inf]}, expect: {y: [[3, -inf], [inf, nan]]}}
