format: 1
pattern: conv-transpose-affine
why: A scale or a bias after a ConvTranspose is folded into it. Its output channels lie along the second axis of its weights.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  op: [Mul, Add]
shared: [op]
inputs:
  x: [1, 3, 2, 2]
constants:
  w: {shape: [3, 3, 2, 2]}
  b: {shape: [3]}
  k: {shape: [1, 3, 1, 1]}
  scale: [2, -0.5, 3]
  shift: [1, 5, -2]
  mean: [0.5, -3, 2]
  variance: [3.5, 0.5, 15.5]
graph: |
  c = ConvTranspose(x, w, b)
  y = $op (c, k)
variants:
  grouped:
    constants: {w: {shape: [3, 1, 2, 2]}}
    graph: |
      c = ConvTranspose <group = 3> (x, w)
      y = $op (c, k)
  strided-then-relu:
    graph: |
      c = ConvTranspose <strides = [2, 3], output_padding = [1, 0]> (x, w)
      d = $op (c, k)
      y = Relu(d)
  batch-norm:
    graph: |
      c = ConvTranspose(x, w, b)
      y = BatchNormalization <epsilon = 0.5> (c, scale, shift, mean, variance)
