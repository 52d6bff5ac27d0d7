# yaml-language-server: $schema=spec.schema.json
format: 2
op: Gelu
extends: [gelu, widened]
rule: x times the normal distribution's cumulative probability at x, or a tanh approximation of that.
source: https://onnx.ai/onnx/operators/onnx__Gelu.html
signatures:
  20: {T: [floats]}
meaning: {y: gelu}
accuracy:
  ulps: {floats: 19, float16: 7, bfloat16: 7}
  floor: cancellation
  range: ["where(x < 0, -0.171875, 0)", "where(x < 0, 0, inf)"]
  source: OpenCL erf; WebNN add and mul
examples:
  - {given: {x: [1, -1, 10]}, expect: {y: [0.8413448, -0.15865526, 10]}, reject: {y: [0.841192, -0.158808, 0]}}
  - {given: {x: [-6]}, expect: {y: [0]}, reject: {y: [3e-7]}}  # within the floor, but of the wrong sign
  - {given: {x: [1], approximate: "'tanh'"}, expect: {y: [0.841192]}, reject: {y: [0.8413448]}}
