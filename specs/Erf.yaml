# yaml-language-server: $schema=spec.schema.json
format: 2
op: Erf
extends: [real, widened]
rule: The error function.
source: https://onnx.ai/onnx/operators/onnx__Erf.html
signatures:
  9: {T: [ieee-floats, integers]}
  13: {T: [floats]}
meaning: {y: erf(x)}
corners:
  integer-input:
    until: 9
    when: isinteger(T) and x != 0
    readings:
      either-way: {why: No rounding rule is given., between: {y: ["where(x < 0, -1, 0)", "where(x < 0, 0, 1)"]}}
accuracy: {ulps: {floats: 16, float16: 4, bfloat16: 4}, range: [-1, 1], source: OpenCL erf}
values: {x: ["steps(-4, 4, 65)"]}
examples:
  - {given: {x: [1, 1e-20, -inf]}, expect: {y: [0.8427008, 1.1283792e-20, -1]}, reject: {y: [0.84, 0, "above(-1, T)"]}}
