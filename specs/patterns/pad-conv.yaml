format: 1
pattern: pad-conv
why: A Pad of zeros is folded into the pads of the Conv after it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/pad_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/28780
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
  - https://docs.nvidia.com/deeplearning/tensorrt/latest/performance/fusion-catalog.html
choices:
  conv:
    unpadded: Conv
    padded: Conv <pads = [0, 1, 1, 0]>
shared: [conv]
inputs:
  x: [1, 2, 3, 4]
constants:
  pads: [0, 0, 1, 2, 0, 0, 0, 1]
  zero: 0
  w: {shape: [2, 2, 2, 2]}
graph: |
  padded = Pad(x, pads, zero)
  y = $conv (padded, w)
variants:
  cropping: {constants: {pads: [0, 0, 1, -1, 0, 0, 0, 1]}}
  channels: {inputs: {x: [1, 1, 3, 4]}, constants: {pads: [0, 1, 1, 0, 0, 0, 0, 1]}}
  batch: {constants: {pads: [0, 0, 1, 0, 1, 0, 0, 1]}}
  by-axes:
    opsets: [18]
    constants: {axes: [0, 1, 3, 2]}
    graph: |
      padded = Pad(x, pads, zero, axes)
      y = $conv (padded, w)
  of-the-weights:
    inputs: {w: [2, 2, 2, 1]}
    graph: |
      padded = Pad(w, pads)
      y = $conv (x, padded)
  through-a-cast:
    inputs: {x: {shape: [1, 2, 3, 4], type: int32}}
    graph: |
      padded = Pad(x, pads)
      cast = Cast <to = $T> (padded)
      y = $conv (cast, w)
  twice:
    graph: |
      once = Pad(x, pads)
      twice = Pad(once, pads)
      y = $conv (twice, w)
  before-same-padding:
    graph: |
      padded = Pad(x, pads)
      y = Conv <auto_pad = "SAME_LOWER", strides = [2, 2]> (padded, w)
  before-conv-transpose:
    graph: |
      padded = Pad(x, pads)
      y = ConvTranspose <pads = [2, 2, 2, 2], strides = [2, 1]> (padded, w)
