# yaml-language-server: $schema=spec.schema.json
format: 2
op: PRelu
extends: [binary, wrapping]
rule: slope * x where x is negative, and otherwise x.
source: https://onnx.ai/onnx/operators/onnx__PRelu.html
signatures:
  7: {T: [ieee-floats]}
  9: {T: [ieee-floats, int32, int64, uint32, uint64]}
  16: {T: [floats, int32, int64, uint32, uint64]}
inputs:
  b: {constants: [0, 0.25, -1, 3]}
broadcast: unidirectional
meaning: {y: "where(a < 0, b * a, a)"}
accuracy: {ulps: "where(a < 0, 1, 0)", source: WebNN prelu}
examples:
  - {given: {a: [-2, 2, 2], b: [3, 3, nan]}, expect: {y: [-6, 2, 2]}, reject: {y: [-2, 6, nan]}}
