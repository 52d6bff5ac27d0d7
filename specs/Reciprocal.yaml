# yaml-language-server: $schema=spec.schema.json
format: 2
op: Reciprocal
extends: [real, widened]
rule: 1 / x.
source: https://onnx.ai/onnx/operators/onnx__Reciprocal.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: 1 / x}
accuracy: {ulps: {floats: 2, float32: 2.5}, source: WebNN reciprocal; OpenCL divide}
examples:
  - {given: {x: [4, 0, -inf]}, expect: {y: [0.25, inf, 0]}}
