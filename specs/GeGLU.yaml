# yaml-language-server: $schema=spec.schema.json
format: 1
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
corners:
  gate-underflows:
    when: isinf(b) and x < smallest_normal(T) and x != 0
    readings:
      exact: {why: "The gate is not 0, so the product is infinite.", set: {y: "where(x < 0, -b, b)"}}
      vanished: {why: "The gate may round to 0, and 0 * inf is NaN.", set: {y: nan}}
values: {b: [1, -2.5, 0, nan]}
fill: {b: b}
examples:
  - {given: {x: [1, 2], b: [2, 0]}, expect: {y: [1.6826895, 0]}, reject: {y: [1.9544997, 1.9544997]}}
