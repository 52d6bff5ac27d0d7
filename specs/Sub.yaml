# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sub
extends: [binary, wrapping, nearly-neutral, followed]
rule: The difference of two tensors, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Sub.html
signatures:
  7: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  14: {T: [numbers]}
inputs:
  a: {constants: [0, 1]}
  b: {constants: [0, 1, 0.1, 1e-8, 2**24 + 1]}
meaning: {y: a - b}
accuracy: {ulps: 1, source: WebNN sub}
examples:
  - {given: {a: [1, inf], b: [3, inf]}, expect: {y: [-2, nan]}}
