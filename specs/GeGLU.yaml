# yaml-language-server: $schema=spec.schema.json
format: 2
op: GeGLU
extends: gelu
rule: Gelu of the first input, times the second.
source: https://onnx.ai/onnx/operators/onnx__GeGLU.html
signatures:
  29: {T: [floats]}
inputs: {b: T}
broadcast: none
meaning: {y: gelu * b, limit: 0 * b}
accuracy:
  ulps: {floats: 20, float16: 8, bfloat16: 8}
  floor: (cancellation + smallest_normal(T)) * abs(b)
  source: OpenCL erf; WebNN add and mul
values: {b: [1, -2.5, 0, nan]}
fill: {b: b}
examples:
  - {given: {x: [1, 2], b: [2, 0]}, expect: {y: [1.6826895, 0]}, reject: {y: [1.9544997, 1.9544997]}}
