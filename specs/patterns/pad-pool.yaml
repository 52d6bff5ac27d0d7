format: 1
pattern: pad-pool
why: A Pad of zeros is folded into the pads of the pool after it. But a pool's own padding is never the maximum, and may not be counted.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/pad_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/23190
  - https://github.com/microsoft/onnxruntime/issues/26708
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
opsets: [13]
choices:
  pool:
    max: MaxPool <kernel_shape = [3, 3], pads = [0, 0, 0, 0]>
    average: AveragePool <kernel_shape = [3, 3], pads = [0, 0, 0, 0], count_include_pad = 1>
  bare: [MaxPool, AveragePool, LpPool]
inputs:
  x: [1, 2, 3, 4]
constants:
  pads: [0, 0, 1, 0, 0, 0, 2, 1]
  zero: 0
graph: |
  padded = Pad(x, pads, zero)
  y = $pool (padded)
variants:
  negative-data: {opsets: [13, 19], inputs: {x: {shape: [1, 2, 3, 4], data: negative}}}
  lowest-padding: {constants: {zero: -inf}}
  as-wide-as-the-kernel: {constants: {pads: [0, 0, 3, 0, 0, 0, 0, 3]}}
  cropping: {constants: {pads: [0, 0, 1, -1, 0, 0, 0, 1]}}
  channels: {constants: {pads: [0, 1, 1, 0, 0, 0, 0, 1]}}
  no-attributes:
    opsets: [13, 19]
    inputs: {x: {shape: [1, 2, 5], data: negative}}
    constants: {pads: [0, 0, 1, 0, 0, 1]}
    graph: |
      padded = Pad(x, pads)
      y = $bare <kernel_shape = [2]> (padded)
  padded-again:
    graph: |
      padded = Pad(x, pads)
      y = $bare <kernel_shape = [4, 3], pads = [1, 1, 0, 1]> (padded)
  overhanging:
    why: A last window that starts in the Pad's zeros counts, and one that starts in the pool's own padding does not.
    opsets: [13, 19]
    graph: |
      padded = Pad(x, pads)
      y = $bare <kernel_shape = [3, 2], strides = [2, 2], ceil_mode = 1> (padded)
  with-indices:
    graph: |
      padded = Pad(x, pads)
      y, indices = MaxPool <kernel_shape = [3, 3]> (padded)
  through-a-cast:
    inputs: {x: {shape: [1, 2, 3, 4], type: int32}}
    graph: |
      padded = Pad(x, pads)
      cast = Cast <to = $T> (padded)
      y = $pool (cast)
