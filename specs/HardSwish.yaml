# yaml-language-server: $schema=spec.schema.json
format: 2
op: HardSwish
extends: [real, indeterminate, activation]
rule: x times x / 6 + 0.5, the latter limited to the interval from 0 to 1.
source: https://onnx.ai/onnx/operators/onnx__HardSwish.html
signatures:
  14: {T: [ieee-floats]}
  22: {T: [floats]}
meaning:
  slope: 1 / 6
  y: x * maximum(0, minimum(1, slope * x + 0.5))
  limit: 0
corners:
  inexact-slope:
    when: T != float32
    readings:
      prose: {why: The prose says 1/6.}
      function-body: {why: "The body has it as a float32, cast to the input's type.", set: {slope: "cast(cast(1 / 6, float32), T)"}}
accuracy:
  ulps: 4
  floor: where(-3.5 < x < -1, 4 * epsilon(T), 0)  # the sum cancels near -3
  source: WebNN hardSwish
values: {x: ["around(-3, T)", "around(3, T)"]}
examples:
  - {given: {x: [-4, 1.5, 4]}, expect: {y: [0, 1.125, 4]}, reject: {y: [0.6666667, 1.2, 4.6666665]}}
