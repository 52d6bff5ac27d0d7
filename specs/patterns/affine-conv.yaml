format: 1
pattern: affine-conv
why: A scale before a convolution goes into its weights. A shift may not go into its bias, since the padding is not shifted.
source: https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  conv: [Conv, ConvTranspose]
shared: [conv]
inputs:
  x: [1, 3, 3, 3]
constants:
  w: {shape: [3, 3, 2, 2]}
  k: {shape: [1, 3, 1, 1]}
graph: |
  scaled = Mul(x, k)
  y = $conv <pads = [1, 0, 0, 1]> (scaled, w)
variants:
  scalar: {constants: {k: -1.5}}
  one-channel-to-three: {inputs: {x: [1, 1, 3, 3]}}
  shift:
    graph: |
      shifted = Add(x, k)
      y = $conv <pads = [1, 0, 0, 1]> (shifted, w)
  grouped:
    constants: {w: {shape: [3, 1, 2, 2]}}
    graph: |
      scaled = Mul(x, k)
      y = $conv <group = 3> (scaled, w)
