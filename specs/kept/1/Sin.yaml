format: 1
op: Sin
extends: trigonometric
rule: The sine.
source: https://onnx.ai/onnx/operators/onnx__Sin.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: sin(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [-1, 1], source: OpenCL sin}
examples:
  - {given: {x: [1, pi, inf]}, expect: {y: [0.841471, -8.742278e-8, nan]}, reject: {y: [0.8415, 0, 0]}}
