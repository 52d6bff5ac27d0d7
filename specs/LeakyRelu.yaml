# yaml-language-server: $schema=spec.schema.json
format: 2
op: LeakyRelu
extends: [real, rounded-attributes, indeterminate, activation]
rule: alpha * x where x is negative, and otherwise x.
source: https://onnx.ai/onnx/operators/onnx__LeakyRelu.html
signatures:
  6: {T: [ieee-floats]}
  16: {T: [floats]}
lowest_opset: 7
attributes:
  alpha: {type: float, default: 0.01, values: [0.3, 0, -0.5, 1, 3]}
meaning: {y: "where(x < 0, cast(alpha, P) * x, x)", limit: 0}
accuracy: {ulps: "where(x < 0, 1, 0)", source: WebNN mul}
main_settings: [alpha0.3]
examples:
  - {types: {T: float16}, given: {x: [-2], alpha: 3}, expect: {y: [-6.00390625]}, reject: {y: [-6.0078125]}}
  - {given: {x: [-2, 2], alpha: 3}, expect: {y: [-6, 2]}, reject: {y: [-2, 6]}}
