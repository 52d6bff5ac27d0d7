# yaml-language-server: $schema=spec.schema.json
format: 2
op: Acosh
extends: real
rule: The inverse hyperbolic cosine, and NaN below 1.
source: https://onnx.ai/onnx/operators/onnx__Acosh.html
signatures:
  9: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: acosh(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [0, inf], source: OpenCL acosh}
values: {x: ["steps(1, 1.01, 33)", 1 + 2**-20]}
fill: {x: 1 + x * x}
examples:
  - {given: {x: [1, 2, 1e30, 0]}, expect: {y: [0, 1.3169579, 69.7707, nan]}}
