format: 1
pattern: common-subexpression
why: Two nodes with the same op, attributes and inputs become one, and so do constants that seem equal.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/common_subexpression_elimination.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/constant_sharing.cc
  - https://github.com/microsoft/onnxruntime/pull/19832
  - https://github.com/microsoft/onnxruntime/pull/15461
opsets: [15]
choices:
  op:
    sub: "a = Sub(x, c)  b = Sub(x, d)"
    leaky-relu: "a = LeakyRelu <alpha = 0.5> (x)  b = LeakyRelu <alpha = 0.5> (x)"
    softmax: "a = Softmax(x)  b = Softmax(x)"
    transpose: "a = Transpose <perm = [1, 0, 2]> (x)  b = Transpose <perm = [1, 0, 2]> (x)"
    clip: "a = Clip(x, c)  b = Clip(x, d)"
  pair:
    other-places: "a = Clip(x, c)  b = Clip(x, \"\", c)"
    other-order: "a = Sub(x, z)  b = Sub(z, x)"
    other-grouping: "a = Concat <axis = 0> (x, z, z)  b = Concat <axis = 0> (x, x, z)"
    other-output: "a, p = Split(x)  q, b = Split(x)"
    more-outputs: "a, p = Split <axis = 2> (x)  b, q, r, s = Split <axis = 2> (x)"
    one-with-indices: "a = MaxPool <kernel_shape = [2]> (x)  p, b = MaxPool <kernel_shape = [2]> (x)"
    one-with-a-mask: "a = Dropout(x)  p, b = Dropout(x)"
    other-bodies: >-
      a = If(flag) <then_branch = p () => (e) { e = Neg(x) }, else_branch = q () => (f) { f = Abs(x) }>
      b = If(flag) <then_branch = p () => (e) { e = Neg(z) }, else_branch = q () => (f) { f = Abs(z) }>
  filled:
    floats: {one: "float[1] {1}", another: "float[1] {2}"}
    dtypes: {one: "float[1] {0}", another: "int64[1] {0}"}
    integers: {one: "int64[1] {1}", another: "int64[1] {4294967297}"}
    halves: {one: "float16[1] {15360}", another: "float16[1] {16384}"}
  twins:
    shapes: {left: {value: [[1, 2], [3, 4]]}, right: {value: [[1, 2, 3, 4]]}}
    ranks: {left: 2, right: [[[2]]]}
    last-elements: {left: [1, 2, 3, 4, 5, 6, 7, 8], right: [1, 2, 3, 4, 5, 6, 7, 9]}
    last-bits: {left: 1, right: "above(1, T)"}
    not-numbers: {left: [nan, 1], right: [nan, 2]}
shared: [op]
inputs:
  x: [2, 3, 4]
  z: [2, 3, 4]
  flag: {type: bool, value: true}
constants:
  c: 1.5
  d: 1.5
graph: |
  $op
  y = Neg(a)
  w = Abs(b)
variants:
  as-outputs: {graph: $op}
  nearly-equal:
    outputs: [y, w]
    graph: $pair  y = Identity(a)  w = Identity(b)
  tensor-attributes:
    inputs: {x: {shape: [2, 3], dynamic: [0]}}
    graph: |
      sizes = Shape(x)
      a = ConstantOfShape <value = $one> (sizes)
      b = ConstantOfShape <value = $another> (sizes)
      y = Cast <to = $float64> (a)
      w = Cast <to = $float64> (b)
  nearly-equal-constants:
    dtypes: [float32, float16, float64]
    inputs: {x: {value: 2}}
    constants: {c: $left, d: $right}
    graph: |
      y = Mul(x, c)
      w = Mul(x, d)
  signed-zeros:
    why: 0 and -0 are equal, and their reciprocals are not.
    constants: {c: 0, d: -0.0}
    graph: |
      y = Div(x, c)
      w = Div(x, d)
