format: 1
pattern: affine-chain
why: Additions and multiplications by constants are reordered and merged into one of each.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  first: [Add, Sub, Mul, Div]
  second: [Add, Sub, Mul, Div]
inputs:
  x: [3, 3]
constants:
  a: [2, -4, 8]
  b: [[3], [-2], [5]]
graph: |
  shifted = Add(x, a)
  y = Mul(shifted, b)
variants:
  each-pair:
    dtypes: [float32, int32]
    graph: |
      inner = $first (x, a)
      y = $second (inner, b)
  constants-first:
    graph: |
      inner = $first (a, x)
      y = $second (b, inner)
