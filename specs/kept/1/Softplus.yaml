format: 1
op: Softplus
extends: exponential
rule: ln(exp(x) + 1).
source: https://onnx.ai/onnx/operators/onnx__Softplus.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
meaning: {y: "maximum(x, 0) + log1p(exp(-abs(x)))"}
accuracy:
  ulps: 18
  floor: epsilon(T)  # the formula adds a tiny exp(x) to 1
  range: [0, inf]
  source: WebNN softplus
examples:
  - given: {x: [0, 100, -20, -20]}
    expect: {y: [0.6931472, 100, 2.0611537e-9, 0]}
    reject: {y: [0.693, inf, -1e-9, 1e-6]}
