format: 1
pattern: spelled-leaky-relu
why: The larger of a value and a multiple of it, or a sum of two Relus, becomes a PRelu.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/leaky_relu_fusion.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/prelu_fusion.cpp
choices:
  spelling:
    max: |
      scaled = Mul(x, slope)
      y = Max(x, scaled)
    two-relus: |
      positive = Relu(x)
      negated = Neg(x)
      negative = Relu(negated)
      scaled = Mul(negative, slope)
      y = Sub(positive, scaled)
shared: [spelling]
inputs:
  x: [2, 3, 3]
constants:
  slope: 0.25
graph: $spelling
variants:
  steep: {constants: {slope: 3}}
  slope-along-the-last-axis: {constants: {slope: [0.25, -2, 0.5]}}
  slope-by-channel: {constants: {slope: [[0.25], [-2], [0.5]]}}
