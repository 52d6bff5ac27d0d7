format: 1
pattern: neutral-operand
why: Adding 0, or multiplying by 1, is dropped.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/noop_elimination.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
choices:
  op:
    plus: {op: Add, neutral: 0}
    minus: {op: Sub, neutral: 0}
    times: {op: Mul, neutral: 1}
    over: {op: Div, neutral: 1}
    power: {op: Pow, neutral: 1}
  near:
    float32: {kind: float32, tiny: 1e-30, off: 1.000001}
    float64: {kind: float64, tiny: 1e-60, off: 1.000000001}
  sign: [Add, Sub]
  scaling: [Mul, Div]
  swallow: {times-zero: "Mul(x, zero)", minus-itself: "Sub(x, x)", over-itself: "Div(x, x)", power-zero: "Pow(x, zero)", zero-over: "Div(zero, x)"}
shared: [op]
inputs:
  x: [3, 4]
constants:
  neutral: $neutral
  zero: 0
graph: |
  same = $op(x, neutral)
  y = Neg(same)
variants:
  on-the-left:
    dtypes: [float32, float16, int64]
    graph: |
      same = $op(neutral, x)
      y = Neg(same)
  with-more-axes: {constants: {neutral: {value: $neutral, shape: [1, 1, 1]}}}
  with-no-elements:
    why: An empty operand is no neutral one, but empties the result.
    inputs: {x: [3, 1]}
    constants: {neutral: {shape: [0]}}
  nearly-zero:
    why: A constant that is 0 in a narrower dtype is not neutral.
    inputs: {x: {type: $kind, shape: [3, 4], fill: value * $tiny}}
    constants: {neutral: {type: $kind, value: $tiny}}
    graph: |
      same = $sign(x, neutral)
      y = Neg(same)
  nearly-one:
    inputs: {x: {type: $kind, shape: [3, 4]}}
    constants: {neutral: {type: $kind, value: $off}}
    graph: |
      same = $scaling(x, neutral)
      y = Neg(same)
  zero-in-the-low-bits:
    dtypes: [int64]
    constants: {neutral: 4294967296}
    graph: |
      same = $sign(x, neutral)
      y = Neg(same)
  absorbing:
    why: With a NaN, an infinity or a zero in x, the result is no constant.
    inputs: {x: {value: [1.5, nan, inf, -inf, 0, -2]}}
    graph: |
      same = $swallow
      y = Neg(same)
