format: 1
op: Sinh
extends: exponential
rule: The hyperbolic sine.
source: https://onnx.ai/onnx/operators/onnx__Sinh.html
signatures:
  9: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: sinh(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, source: OpenCL sinh}
values: {x: ["around(asinh(highest(T)), T)", "around(-asinh(highest(T)), T)"]}
examples:
  - {given: {x: [1, 1e-8, 89]}, expect: {y: [1.1752012, 1e-8, 2.2448064e38]}, reject: {y: [1.175, 0, inf]}}
