format: 1
pattern: transpose-through
why: A Transpose is pushed through the op after it to meet another, and the op's axes and lists are permuted to suit.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/transpose_optimization/onnx_transpose_optimization.cc
  - https://github.com/microsoft/onnxruntime/pull/28755
  - https://github.com/microsoft/onnxruntime/pull/9870
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  op:
    relu: Relu(turned)
    softmax: Softmax <axis = 1> (turned)
    pad: Pad(turned, pads)
    slice: Slice(turned, starts, ends, axes)
    tile: Tile(turned, repeats)
    sum: ReduceSum(turned, axis)
    mean: ReduceMean <axes = [1, 3]> (turned)
    arg-max: ArgMax <axis = 1> (turned)
    resize: Resize(turned, "", scales)
    gather: Gather <axis = 1> (turned, indices)
    concat: Concat <axis = 1> (turned, turned, more)
  unary: [Abs, Ceil, Elu, Erf, HardSigmoid, Hardmax, IsNaN, LeakyRelu, LogSoftmax, Sigmoid, Softplus, Tanh]
  fold: [ReduceL1, ReduceL2, ReduceLogSumExp, ReduceMax, ReduceMin, ReduceProd, ReduceSumSquare]
  along: {both: [1, 2], unsorted: [3, 1], from-the-end: [-1, -3]}
  place: [0, 1, 2, 3]
shared: [op]
inputs:
  x: [2, 3, 4, 5]
  more: [2, 2, 3, 4]
constants:
  pads: [0, 1, 0, 2, 0, 0, 1, 0]
  starts: [1, 0]
  ends: [4, 2]
  axes: [1, 2]
  axis: [1]
  repeats: [1, 2, 1, 3]
  scales: [1, 1, 2, 3]
  indices: {type: int64, value: [4, 0]}
graph: |
  turned = Transpose <perm = [0, 3, 1, 2]> (x)
  middle = $op
  y = Transpose <perm = [0, 2, 3, 1]> (middle)
variants:
  elementwise:
    opsets: [13, 11]
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = $unary (turned)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  dropping-axes:
    opsets: [13, 18]
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = $fold <axes = $along, keepdims = 0> (turned)
      y = Transpose(middle)
  dropping-an-axis:
    constants: {index: {type: int64, value: -1}}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      taken = Gather <axis = $place> (turned, index)
      y = Transpose <perm = [1, 2, 0]> (taken)
      least = ArgMin <axis = $place, keepdims = 0> (turned)
      z = Transpose <perm = [1, 2, 0]> (least)
  padding-some-axes:
    why: From version 18, the pads are those of the listed axes alone.
    opsets: [18]
    constants: {pads: [1, 0, 2, 3], axes: $along}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = Pad(turned, pads, "", axes)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  resizing-some-axes:
    opsets: [18]
    constants: {scales: [2, 3]}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = Resize <axes = [3, 2]> (turned, "", scales)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  interpolating:
    dtypes: [float32, uint8]
    constants: {sizes: [2, 5, 6, 8]}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = Resize <mode = "linear", coordinate_transformation_mode = "asymmetric"> (turned, "", "", sizes)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  pooling:
    why: A pool between Transposes has a kernel for channels that come last, in some dtypes.
    dtypes: [uint8, int8, float16]
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = MaxPool <kernel_shape = [2, 3], pads = [1, 0, 0, 1], strides = [1, 2], ceil_mode = 1> (turned)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  pooling-with-indices:
    dtypes: [int8]
    inputs: {x: {shape: [1, 3, 4, 2], fill: (place * 7) % 24 - 12}}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle, places = MaxPool <kernel_shape = [2, 2], storage_order = 1> (turned)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
