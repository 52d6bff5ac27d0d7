# yaml-language-server: $schema=spec.schema.json
format: 2
op: IsNaN
extends: unary
rule: Which elements are NaN.
source: https://onnx.ai/onnx/operators/onnx__IsNaN.html
signatures:
  9: {T: [ieee-floats]}
  13: {T: [floats]}
  20: {T: [floats, float8s]}
outputs: {y: bool}
meaning: {y: isnan(x)}
examples:
  - {given: {x: [nan, inf, 1]}, expect: {y: [true, false, false]}}
