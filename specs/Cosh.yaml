# yaml-language-server: $schema=spec.schema.json
format: 2
op: Cosh
extends: exponential
rule: The hyperbolic cosine.
source: https://onnx.ai/onnx/operators/onnx__Cosh.html
signatures:
  9: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: cosh(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [1, inf], source: OpenCL cosh}
values: {x: ["around(acosh(highest(T)), T)", "around(-acosh(highest(T)), T)"]}
examples:
  - {given: {x: [1, 1e-8, -89]}, expect: {y: [1.5430807, 1, 2.2448064e38]}, reject: {y: [1.543, "below(1, T)", inf]}}
