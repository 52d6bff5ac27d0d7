format: 1
pattern: matmul-batch-norm
why: A BatchNormalization goes into the columns of the MatMul before it, even past Reshapes and Transposes that move those columns.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_bn_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/22762
choices:
  between:
    nothing: Identity(product)
    reshape: Reshape(product, shape)
shared: [between]
inputs:
  x: [3, 4]
constants:
  w: {shape: [4, 3]}
  shape: [3, 3, 1]
  scale: [2, -0.5, 3]
  shift: [1, 5, -2]
  mean: [0.5, -3, 2]
  variance: [3.5, 0.5, 15.5]
graph: |
  product = MatMul(x, w)
  moved = $between
  y = BatchNormalization <epsilon = 0.5> (moved, scale, shift, mean, variance)
variants:
  batch: {inputs: {x: [1, 3, 4]}}
  rows-become-channels: {constants: {shape: [1, 3, 3]}}
  transposed:
    graph: |
      product = MatMul(x, w)
      moved = Transpose(product)
      y = BatchNormalization <epsilon = 0.5> (moved, scale, shift, mean, variance)
  channels-last:
    constants: {shape: [1, 3, 3]}
    graph: |
      product = MatMul(x, w)
      shaped = Reshape(product, shape)
      moved = Transpose <perm = [0, 2, 1]> (shaped)
      y = BatchNormalization <epsilon = 0.5> (moved, scale, shift, mean, variance)
  after-gemm:
    graph: |
      product = Gemm <alpha = 2.0, beta = -0.5> (x, w, shift)
      y = BatchNormalization <epsilon = 0.5> (product, scale, shift, mean, variance)
