format: 1
pattern: group-norm
why: An InstanceNormalization between two Reshapes, with a scale and a bias for each channel, becomes a group norm.
source: https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/group_normalization_fusion.cpp
inputs:
  x: [1, 4, 2, 4]
constants:
  grouped: [0, 2, -1]
  back: [1, 4, 2, 4]
  group_scale: [2, -0.5]
  group_bias: [1, -3]
  scale: {shape: [4, 1, 1]}
  bias: {shape: [4, 1, 1]}
graph: |
  groups = Reshape(x, grouped)
  normal = InstanceNormalization <epsilon = 0.5> (groups, group_scale, group_bias)
  image = Reshape(normal, back)
  scaled = Mul(image, scale)
  y = Add(scaled, bias)
variants:
  along-the-width: {constants: {scale: {shape: [4]}, bias: {shape: [4]}}}
  other-shape-back: {constants: {back: [1, 4, 4, 2]}}
  one-group: {constants: {grouped: [0, 1, -1], group_scale: [2], group_bias: [1]}}
  groups-across-channels: {constants: {grouped: [2, 2, -1]}}
