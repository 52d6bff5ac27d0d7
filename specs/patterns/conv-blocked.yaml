format: 1
pattern: conv-blocked
why: After a Conv the channels stay in blocks of 8 or 16, and the next op is swapped for a kernel that reads that layout.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/nchwc_transformer.cc
  - https://github.com/microsoft/onnxruntime/pull/7290
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
opsets: [13]
choices:
  next:
    max-pool: MaxPool <kernel_shape = [2, 2]> (c)
    average-pool: AveragePool <kernel_shape = [2, 2], pads = [1, 0, 0, 1]> (c)
    global-average: GlobalAveragePool(c)
    global-max: GlobalMaxPool(c)
    nearest: Resize <coordinate_transformation_mode = "asymmetric", nearest_mode = "floor"> (c, "", scales)
    linear: Resize <mode = "linear"> (c, "", scales)
    linear-to-sizes: Resize <mode = "linear", coordinate_transformation_mode = "align_corners"> (c, "", "", sizes)
    channels-last: Transpose <perm = [0, 2, 3, 1]> (c)
    concat: Concat <axis = 1> (c, c)
    depthwise: Conv <group = 16> (c, depthwise)
    pointwise: Conv(c, pointwise)
    scale: Mul(c, k)
  pool: [MaxPool, AveragePool]
  mode: [nearest, linear]
  window:
    overhanging: kernel_shape = [2, 2], strides = [2, 2], ceil_mode = 1
    overhanging-padded: kernel_shape = [3, 2], strides = [2, 2], pads = [1, 0, 0, 1], ceil_mode = 1
    dilated: kernel_shape = [2, 2], dilations = [2, 1]
    same-lower: kernel_shape = [2, 2], auto_pad = "SAME_LOWER"
shared: [next]
inputs:
  x: [1, 2, 3, 3]
constants:
  w: {shape: [16, 2, 1, 1]}
  depthwise: {shape: [16, 1, 2, 2]}
  pointwise: {shape: [2, 16, 1, 1]}
  k: {shape: [1, 16, 1, 1]}
  statistic: {shape: [16], data: positive}
  shift: {shape: [16]}
  scales: [1, 1, 2, 1]
  sizes: [1, 16, 3, 6]
graph: |
  c = Conv(x, w)
  y = $next
variants:
  part-of-a-block:
    constants:
      w: {shape: [20, 2, 1, 1]}
      pointwise: {shape: [2, 20, 1, 1]}
      k: {shape: [1, 20, 1, 1]}
      sizes: [1, 20, 3, 6]
  window:
    opsets: [13, 19]
    graph: |
      c = Conv(x, w)
      y = $pool <$window> (c)
  window-counting-pads:
    opsets: [13, 19]
    graph: |
      c = Conv(x, w)
      y = AveragePool <$window, count_include_pad = 1> (c)
  resize-by-axes:
    why: With `axes`, the scales are not in the order of the tensor's axes.
    opsets: [18]
    graph: |
      c = Conv(x, w)
      y = Resize <mode = "$mode", axes = [0, 1, 3, 2], coordinate_transformation_mode = "asymmetric",
                  nearest_mode = "floor"> (c, "", scales)
  resize-keeping-the-aspect:
    opsets: [18]
    graph: |
      c = Conv(x, w)
      y = Resize <mode = "$mode", keep_aspect_ratio_policy = "not_larger", coordinate_transformation_mode = "asymmetric",
                  nearest_mode = "floor"> (c, "", "", sizes)
  batch-norm:
    graph: |
      c = Conv(x, w)
      r = Relu(c)
      y = BatchNormalization <epsilon = 0.5> (r, shift, shift, shift, statistic)
  squeeze-and-excite:
    graph: |
      c = Conv(x, w)
      mean = GlobalAveragePool(c)
      y = Mul(c, mean)
  from-channels-last:
    inputs: {x: [1, 2, 3, 16]}
    graph: |
      c = Transpose <perm = [0, 3, 1, 2]> (x)
      y = Conv(c, pointwise)
  unused-channels:
    why: The channels that fill up the last block hold 0.5 after the HardSigmoid, and must not be read.
    constants: {w: {shape: [20, 2, 1, 1]}, pointwise: {shape: [2, 20, 1, 1]}}
    graph: |
      c = Conv(x, w)
      gate = HardSigmoid(c)
      y = Conv(gate, pointwise)
  side-by-side:
    why: Convs of one input may be merged, and only whole blocks of channels can be joined in place.
    constants: {few: {shape: [4, 2, 1, 1]}}
    graph: |
      narrow = Conv(x, few)
      c = Conv(x, w)
      y = Concat <axis = 1> (narrow, c, narrow)
