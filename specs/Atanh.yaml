# yaml-language-server: $schema=spec.schema.json
format: 2
op: Atanh
extends: unit-interval
rule: The inverse hyperbolic tangent.
source: https://onnx.ai/onnx/operators/onnx__Atanh.html
signatures:
  9: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: atanh(x)}
accuracy: {ulps: {floats: 5, float16: 2, bfloat16: 2}, source: OpenCL atanh}
examples:
  - {given: {x: [0.5, -1, 2]}, expect: {y: [0.5493061, -inf, nan]}}
