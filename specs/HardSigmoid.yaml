# yaml-language-server: $schema=spec.schema.json
format: 2
op: HardSigmoid
extends: [real, rounded-attributes, activation]
rule: alpha * x + beta, limited to the interval from 0 to 1.
source: https://onnx.ai/onnx/operators/onnx__HardSigmoid.html
signatures:
  6: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
attributes:
  alpha: {type: float, default: 0.2}
  beta: {type: float, default: 0.5}
meaning:
  line: cast(alpha, P) * x + cast(beta, P)
  y: maximum(0, minimum(1, line))
corners:
  nan-input:
    when: isnan(x)
    consistent: true
    readings:
      kept: {why: "A maximum and minimum that propagate NaN, as the evaluator's do."}
      zero: {why: A maximum that ignores NaN., set: {y: 0}}
      one: {why: A minimum that ignores NaN., set: {y: 1}}
accuracy: {ulps: "where(-1 < line < 2, 2, 0)", floor: "2 * ulp(beta, T)", range: [0, 1], source: WebNN hardSigmoid}
values: {x: ["around(-beta / alpha, T)", "around((1 - beta) / alpha, T)"]}
settings: {default: {}, sixth: {alpha: 1 / 6}, falling: {alpha: -0.5, beta: 0.6}, no-offset: {beta: 0}}
examples:
  - {given: {x: [-3, 1, 3]}, expect: {y: [0, 0.7, 1]}, reject: {y: [-0.1, 0.6666667, 1.1]}}
