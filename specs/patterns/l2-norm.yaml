format: 1
pattern: l2-norm
why: A division by the root of a sum of squares becomes one normalisation.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/normalize_l2_fusion.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  guard: [Add, Max]
shared: [guard]
inputs:
  x: [3, 3, 3]
constants:
  two: 2
  axes: [1]
  epsilon: 12
graph: |
  square = Pow(x, two)
  sum = ReduceSum(square, axes)
  guarded = $guard (sum, epsilon)
  root = Sqrt(guarded)
  y = Div(x, root)
variants:
  two-axes: {constants: {axes: [1, 2]}}
