# yaml-language-server: $schema=spec.schema.json
format: 2
op: Celu
extends: [exponential, rounded-attributes, nan-through-maximum]
rule: alpha * (exp(x / alpha) - 1) where x is negative, and otherwise x.
source: https://onnx.ai/onnx/operators/onnx__Celu.html
signatures:
  12: {T: [float32]}
  28: {T: [floats]}
attributes:
  alpha: {type: float, default: 1.0, values: [0.3, 2]}
meaning:
  scale: cast(alpha, P)
  y: maximum(0, x) + minimum(0, scale * expm1(x / scale))
  dropped: 0
accuracy:
  ulps: where(x < 0, 21, 3)  # the function body divides a positive x by alpha, and multiplies it back
  floor: where(x < 0, 2 * epsilon(T) * abs(alpha), 0)  # exp(x) - 1 cancels near 0
  range: [-abs(scale), "where(x < 0, 0, inf)"]
  source: WebNN elu, div and mul
main_settings: [alpha0.3]
examples:
  - {given: {x: [-2, 3, -inf], alpha: 2}, expect: {y: [-1.2642411, 3, -2]}, reject: {y: [-1.7293, 6, -1]}}
wrong_body:
  Celu/12/*/rank0: The body's alpha has the shape [1], which turns a scalar into a vector.
