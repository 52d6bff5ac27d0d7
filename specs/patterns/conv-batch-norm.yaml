format: 1
pattern: conv-batch-norm
why: A BatchNormalization with constant statistics goes into the weights and the bias of the Conv before it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/conv_bn_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
opsets: [15]
choices:
  operands: {biased: "x, w, b", unbiased: "x, w"}
shared: [operands]
inputs:
  x: [2, 2, 3, 4]
constants:
  w: {shape: [3, 2, 2, 2]}
  b: {shape: [3]}
  scale: [2, -0.5, 3]
  shift: [1, 5, -2]
  mean: [0.5, -3, 2]
  variance: [3.5, 0.5, 15.5]
graph: |
  c = Conv($operands)
  y = BatchNormalization <epsilon = 0.5> (c, scale, shift, mean, variance)
variants:
  one-dimension: {inputs: {x: [2, 2, 4]}, constants: {w: {shape: [3, 2, 2]}}}
  statistics-in-float32:
    dtypes: [float16]
    constants:
      mean: {type: float32, value: [0.5, -3, 2]}
      variance: {type: float32, value: [3.5, 0.5, 15.5]}
  default-epsilon:
    constants: {variance: [0, 1e-5, 1e-4]}
    graph: |
      c = Conv($operands)
      y = BatchNormalization(c, scale, shift, mean, variance)
  training:
    why: In training the statistics come from the batch, so nothing can be folded.
    graph: |
      c = Conv($operands)
      y, new_mean, new_variance = BatchNormalization <training_mode = 1> (c, scale, shift, mean, variance)
  training-with-statistics-unread:
    outputs: [y]
    graph: |
      c = Conv($operands)
      y, new_mean, new_variance = BatchNormalization <training_mode = 1> (c, scale, shift, mean, variance)
  grouped:
    inputs: {x: [1, 6, 3, 4]}
    graph: |
      c = Conv <group = 3> ($operands)
      y = BatchNormalization <epsilon = 0.5> (c, scale, shift, mean, variance)
  one-tensor-for-all:
    graph: |
      c = Conv(x, w, variance)
      y = BatchNormalization <epsilon = 0.5> (c, variance, variance, variance, variance)
  shared-weights:
    inputs: {x2: [1, 2, 3, 3]}
    graph: |
      c = Conv($operands)
      y = BatchNormalization <epsilon = 0.5> (c, scale, shift, mean, variance)
      c2 = Conv(x2, w, b)
      y2 = BatchNormalization <epsilon = 2.0> (c2, shift, scale, mean, variance)
  before-the-conv:
    inputs: {x: [1, 3, 3, 3]}
    constants: {w: {shape: [3, 3, 2, 2]}}
    graph: |
      normal = BatchNormalization <epsilon = 0.5> (x, scale, shift, mean, variance)
      y = Conv <pads = [1, 1, 0, 0]> (normal, w, b)
