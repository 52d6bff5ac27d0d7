# yaml-language-server: $schema=spec.schema.json
format: 2
op: IsInf
extends: unary
rule: Which elements are infinities of the signs asked for.
source: https://onnx.ai/onnx/operators/onnx__IsInf.html
signatures:
  10: {T: [float32, float64]}
  20: {T: [floats, float8s]}
attributes:
  detect_negative: {type: int, default: 1}
  detect_positive: {type: int, default: 1}
outputs: {y: bool}
meaning: {y: x == inf and detect_positive == 1 or x == -inf and detect_negative == 1}
settings:
  default: {}
  positive: {detect_negative: 0}
  negative: {detect_positive: 0}
  neither: {detect_negative: 0, detect_positive: 0}
examples:
  - {given: {x: [nan, inf, -inf], detect_negative: 0}, expect: {y: [false, true, false]}}
