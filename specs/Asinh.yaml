# yaml-language-server: $schema=spec.schema.json
format: 2
op: Asinh
extends: real
rule: The inverse hyperbolic sine.
source: https://onnx.ai/onnx/operators/onnx__Asinh.html
signatures:
  9: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: asinh(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, source: OpenCL asinh}
examples:
  - {given: {x: [1, -1e30, 1e-8]}, expect: {y: [0.8813736, -69.7707, 1e-8]}, reject: {y: [0.8814, -inf, 0]}}
