format: 1
pattern: constant-folding
why: Nodes whose inputs are all constant are computed at load time, often by other kernels, and their results stored as constants.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/constant_folding.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/unsqueeze_elimination.cc
  - https://github.com/microsoft/onnxruntime/issues/29788
  - https://github.com/microsoft/onnxruntime/issues/24160
  - https://github.com/microsoft/onnxruntime/pull/2158
choices:
  op:
    unsqueeze: Unsqueeze(w, axes)
    reshape: Reshape(w, sizes)
    transpose: Transpose(w)
    sum: ReduceSum(w, axes)
  arithmetic: [Div, Mod, Pow, Sub, GreaterOrEqual]
  view: {reshape: "Reshape(product, sizes)", flatten: Flatten(product), squeeze: Squeeze(product), identity: Identity(product)}
  kind: [float16, bfloat16, float64, int8, uint64, bool]
  unary: [Round, Floor, Sign, Neg, Reciprocal, Erf, Softmax, Hardmax]
shared: [op]
inputs:
  x: []
constants:
  w: {shape: [3, 4]}
  axes: [0]
  sizes: [4, 3]
  a: [7, -7, 7, -7, 3]
  b: [2, 2, -2, -2, 3]
  k: [2]
graph: |
  folded = $op
  y = Sub(x, folded)
variants:
  old-unsqueeze:
    why: Before version 13, a rule of its own puts the axes into the constant.
    opsets: [11]
    near_misses: true
    graph: |
      folded = Unsqueeze <axes = [-1, 0]> (w)
      y = Sub(x, folded)
  integers:
    dtypes: [int32, int64]
    graph: |
      folded = $arithmetic(a, b)
      y = Cast <to = $float32> (folded)
  functions:
    dtypes: [float32, float16]
    constants: {w: {value: [[0.5, 1.5, -2.5, 3], [-0.25, 2.5, -1, 2.75]]}}
    graph: |
      folded = $unary(w)
      y = Mul(x, folded)
  stored-in-another-dtype:
    constants: {w: {value: [0.3, 2.5, 100.7, 0]}}
    graph: |
      stored = Cast <to = $kind> (w)
      back = Cast <to = $T> (stored)
      y = Mul(x, back)
  view-of-a-folded-value:
    why: The result shares its memory with a constant that nothing reads any more.
    constants: {w: {shape: [1, 24, 32]}, sizes: [32, 24], two: 2}
    graph: |
      product = Mul(w, two)
      folded = $view
      negated = Neg(w)
      y = Sub(x, folded)
      z = Sub(x, negated)
  several-outputs:
    graph: |
      largest, places = TopK(w, k)
      first, second = Split <axis = 1> (largest)
      y = Sub(x, second)
    outputs: [y, places]
  nothing:
    constants: {w: {shape: [0, 4]}, more: {shape: [2, 4]}}
    graph: |
      negated = Neg(w)
      folded = Concat <axis = 0> (negated, more)
      y = Sub(x, folded)
