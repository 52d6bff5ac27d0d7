format: 1
op: Elu
extends: [exponential, rounded-attributes, activation]
rule: alpha * (exp(x) - 1) where x is negative, and otherwise x.
source: https://onnx.ai/onnx/operators/onnx__Elu.html
signatures:
  6: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
attributes:
  alpha: {type: float, default: 1.0, values: [0.3, 0, -2]}
meaning:
  asymptote: -cast(alpha, P)
  y: where(x < 0, -asymptote * expm1(x), x)
accuracy:
  ulps: where(x < 0, 18, 0)
  floor: 2 * epsilon(T) * abs(alpha)  # exp(x) - 1 cancels near 0
  range: ["minimum(asymptote, 0)", "where(x < 0, maximum(asymptote, 0), x)"]
  source: WebNN elu
main_settings: [alpha0.3]
examples:
  - given: {x: [-1, 2, -inf, -1e-8]}
    expect: {y: [-0.63212055, 2, -1, 0]}
    reject: {y: [-0.632, "above(2, T)", nan, 1e-8]}
