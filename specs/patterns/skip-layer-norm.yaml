format: 1
pattern: skip-layer-norm
why: The Add of a residual, and that of a bias before it, go into the LayerNormalization after them.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/skip_layer_norm_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/bias_skip_layer_norm_fusion.cc
  - https://github.com/microsoft/onnxruntime/issues/27455
opsets: [17]
choices:
  sum:
    plain: sum = Add(x, skip)
    biased: |
      biased = Add(x, bias)
      sum = Add(biased, skip)
shared: [sum]
inputs:
  x: [2, 4, 4]
  skip: [2, 4, 4]
constants:
  bias: {shape: [4]}
  scale: {shape: [4]}
  shift: {shape: [4]}
  w: {shape: [4, 4]}
graph: |
  $sum
  y = LayerNormalization <epsilon = 0.5> (sum, scale, shift)
variants:
  matrices: {inputs: {x: [4, 4], skip: [4, 4]}}
  skip-broadcast: {inputs: {skip: [1, 4, 4]}}
  input-broadcast: {inputs: {x: [1, 4, 4]}}
  scale-of-rank-3: {constants: {scale: {shape: [1, 1, 4]}, shift: {shape: [1, 1, 4]}}}
  large-offset: {inputs: {skip: {shape: [2, 4, 4], fill: 4096 + value}}}
  default-epsilon:
    why: The fused op has another default, which shows on small values.
    inputs: {x: {shape: [2, 4, 4], fill: value / 1024}, skip: {shape: [2, 4, 4], fill: value / 1024}}
    graph: |
      sum = Add(x, skip)
      y = LayerNormalization(sum, scale)
  two-axes:
    constants: {scale: {shape: [4, 4]}}
    graph: |
      $sum
      y = LayerNormalization <axis = 1> (sum, scale)
  with-statistics:
    graph: |
      $sum
      y, mean, inverse = LayerNormalization <epsilon = 0.5> (sum, scale, shift)
  after-a-dense-layer:
    graph: |
      product = MatMul(x, w)
      biased = Add(bias, product)
      sum = Add(skip, biased)
      y = LayerNormalization <epsilon = 0.5> (sum, scale, shift)
  two-in-a-row:
    graph: |
      $sum
      first = LayerNormalization <epsilon = 0.5> (sum, scale, shift)
      again = Add(first, skip)
      y = LayerNormalization <epsilon = 2.0> (again, shift, scale)
