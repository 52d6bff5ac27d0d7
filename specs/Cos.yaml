# yaml-language-server: $schema=spec.schema.json
format: 2
op: Cos
extends: trigonometric
rule: The cosine.
source: https://onnx.ai/onnx/operators/onnx__Cos.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: cos(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [-1, 1], source: OpenCL cos}
examples:
  - {given: {x: [0, 1, 1e-5]}, expect: {y: [1, 0.5403023, 1]}, reject: {y: ["below(1, T)", 0.5403, "above(1, T)"]}}
