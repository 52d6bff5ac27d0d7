# A user's spec in format 1. It must keep loading, and keep its case ids. Never edit it.
format: 1
op: LeakyRelu
rule: alpha * x where x is negative, and otherwise x.
source: https://onnx.ai/onnx/operators/onnx__LeakyRelu.html
signatures:
  6: {T: [ieee-floats]}
  16: {T: [floats]}
lowest_opset: 7
inputs: {x: T}
attributes:
  alpha: {type: float, default: 0.01, values: [0]}
outputs: {y: T}
crossing: lean
meaning:
  slope: alpha
  y: where(x < 0, slope * x, x)
corners:
  inexact-alpha:
    since: 16
    when: bits(T) == 16
    readings:
      prose: {why: The prose uses alpha as it is given.}
      function-body: {why: The function body first casts alpha., set: {slope: "cast(alpha, T)"}}
accuracy: {ulps: {floats: 1, float16: 2}, source: WebNN leakyRelu}
values: {x: [edges(T), "steps(-2, 2, 9)"]}
scenarios:
  after-neg:
    why: A chain.
    before: [{op: Neg}]
    dtypes: [float32]
examples:
  - {given: {x: [-2, 2], alpha: 3}, expect: {y: [-6, 2]}, reject: {y: [-2, 6]}}
