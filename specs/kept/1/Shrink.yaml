format: 1
op: Shrink
extends: [unary, rounded-attributes]
rule: x + bias below -lambd, x - bias above lambd, and 0 between them.
source: https://onnx.ai/onnx/operators/onnx__Shrink.html
signatures:
  9: {T: [ieee-floats, integers]}
attributes:
  bias: {type: float, default: 0.0}
  lambd: {type: float, default: 0.5}
meaning:
  shift: cast(bias, T if isinteger(T) and bias >= 0 else int64) if isinteger(T) else cast(bias, P)
  y: where(x < -cast(lambd, P), x + shift, where(x > cast(lambd, P), x - shift, 0))
corners:
  integer-result:
    when: isinteger(T) and (shift != bias or not lowest(T) <= y <= highest(T))
    readings:
      undefined: {why: Nothing is said of a result that the integer type cannot hold., undefined: true}
accuracy: {ulps: 0 if bias == 0 else 1, source: WebNN add}
values: {x: ["around(lambd, T)", "around(-lambd, T)", "around(bias, T)"]}
settings:
  whole: {lambd: 2, bias: 2}
  default: {}
  zero: {lambd: 0, bias: 1}
  fractional: {lambd: 0.3, bias: 0.1, when: isfloat(T)}
examples:
  - {given: {x: [-3, -2, 2, 3, nan], lambd: 2, bias: 1}, expect: {y: [-2, 0, 0, 2, 0]}}
