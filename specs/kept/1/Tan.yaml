format: 1
op: Tan
extends: trigonometric
rule: The tangent.
source: https://onnx.ai/onnx/operators/onnx__Tan.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: tan(x)}
accuracy: {ulps: {floats: 5, float16: 2, bfloat16: 2}, source: OpenCL tan}
examples:
  - {given: {x: [1, pi / 2, inf]}, expect: {y: [1.5574077, -22877332, nan]}, reject: {y: [1.5574, inf, inf]}}
