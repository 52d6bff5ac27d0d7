format: 1
op: Mish
extends: [exponential, indeterminate]
rule: x * tanh(softplus(x)).
source: https://onnx.ai/onnx/operators/onnx__Mish.html
signatures:
  18: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: "x * tanh(maximum(x, 0) + log1p(exp(-abs(x))))", limit: 0}
accuracy:
  ulps: {floats: 35, float16: 21, bfloat16: 21}
  floor: where(x < -1, epsilon(T) * minimum(-x, 100), 0)  # softplus adds a tiny exp(x) to 1
  range: ["where(x < 0, -0.3125, 0)", "where(x < 0, 0, inf)"]
  source: WebNN softplus, tanh and mul; OpenCL tanh
examples:
  - {given: {x: [-30]}, expect: {y: [0]}, reject: {y: [3e-7]}}  # within the floor, but of the wrong sign
  - {given: {x: [1, -1, 100]}, expect: {y: [0.8650984, -0.30340147, 100]}, reject: {y: [0.865, -0.3, nan]}}
