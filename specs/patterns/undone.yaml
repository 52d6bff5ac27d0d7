format: 1
pattern: undone
why: An op and its inverse are both dropped, an op that changes nothing the second time is run once, and a Not turns a comparison round.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  pair:
    neg-neg: {first: Neg, second: Neg}
    neg-abs: {first: Neg, second: Abs}
    abs-relu: {first: Abs, second: Relu}
    relu-relu: {first: Relu, second: Relu}
    leaky-leaky: {first: LeakyRelu <alpha = 0.5>, second: LeakyRelu <alpha = 0.25>}
    floor-ceil: {first: Floor, second: Ceil}
    reciprocal: {first: Reciprocal, second: Reciprocal}
    exp-log: {first: Exp, second: Log}
    log-exp: {first: Log, second: Exp}
    softmax-log: {first: Softmax, second: Log}
  compare: [Less, LessOrEqual, Greater, GreaterOrEqual, Equal]
  logic: [And, Or, Xor]
  truth: [true, false]
inputs:
  x: [3, 4]
  flags: {type: bool, shape: [4]}
  other: {value: [1, 2, nan, -3, inf, 0]}
graph: |
  once = Not(flags)
  twice = Not(once)
  y = Where(twice, x, zero)
constants:
  zero: 0
variants:
  numbers:
    graph: |
      once = $first (x)
      twice = $second (once)
      y = Neg(twice)
  squared-root:
    graph: |
      square = Mul(x, x)
      y = Sqrt(square)
  comparison:
    why: With a NaN, a comparison and its opposite are both false.
    inputs: {x: {value: [1, nan, 2, 4, inf, -1]}}
    graph: |
      holds = $compare(x, other)
      y = Not(holds)
  with-a-constant:
    constants: {given: {type: bool, value: $truth, shape: [2, 1]}}
    graph: |
      joined = $logic(flags, given)
      y = Not(joined)
