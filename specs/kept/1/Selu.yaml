format: 1
op: Selu
extends: [exponential, rounded-attributes]
rule: gamma * alpha * (exp(x) - 1) where x is negative, and otherwise gamma * x.
source: https://onnx.ai/onnx/operators/onnx__Selu.html
signatures:
  6: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
attributes:
  alpha: {type: float, default: 1.67326319217681884765625}
  gamma: {type: float, default: 1.05070102214813232421875}
meaning: {y: "cast(gamma, P) * where(x < 0, cast(alpha, P) * expm1(x), x)"}
accuracy:
  ulps: where(x < 0, 19, 1)
  floor: where(x < 0, 3 * epsilon(T) * abs(alpha * gamma), 0)  # exp(x) - 1 cancels near 0
  source: WebNN elu and mul
settings:
  default: {}
  other: {alpha: 2, gamma: 3}
  negative: {alpha: -0.3, gamma: -0.5}
examples:
  - {given: {x: [-1, 1], alpha: 2, gamma: 3}, expect: {y: [-3.7927233, 3]}, reject: {y: [-1.2642411, 2]}}
