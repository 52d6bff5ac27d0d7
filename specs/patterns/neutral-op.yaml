format: 1
pattern: neutral-op
why: An op that leaves its input as it is, is dropped.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/identity_elimination.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/dropout_elimination.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
choices:
  op:
    identity: Identity(made)
    dropout: Dropout(made, ratio)
    pad: Pad(made, zeros)
    tile: Tile(made, ones)
    reshape: Reshape(made, sizes)
    transpose: Transpose <perm = [0, 1, 2]> (made)
    resize: Resize(made, "", scales)
    pool: MaxPool <kernel_shape = [1]> (made)
    sum: ReduceSum <noop_with_empty_axes = 1> (made)
    where: Where(always, made, other)
  fold: [ReduceL1, ReduceL2, ReduceMax, ReduceMean, ReduceProd, ReduceSumSquare, ReduceLogSumExp]
  single: [Sum, Mean, Max, Min, Split]
shared: [op]
inputs:
  x: [2, 3, 4]
  other: [2, 3, 4]
  flag: {type: bool, value: true}
constants:
  ratio: 0.5
  zeros: [0, 0, 0, 0, 0, 0]
  ones: [1, 1, 1]
  sizes: [2, 3, 4]
  scales: [1, 1, 1]
  always: true
graph: |
  made = Neg(x)
  same = $op
  y = Abs(same)
variants:
  as-the-output:
    graph: |
      made = Neg(x)
      y = $op
  beside-its-input:
    why: Two outputs would be one value.
    outputs: [made, y, z]
    graph: |
      made = Neg(x)
      y = $op
      z = $op
  of-a-second-output:
    outputs: [y, first]
    graph: |
      both = Concat <axis = 0> (x, other)
      first, made = Split(both)
      y = $op
  in-a-body:
    graph: |
      made = Neg(x)
      y = If(flag) <then_branch = yes () => (a) { a = $op }, else_branch = no () => (b) { b = Abs(made) }>
  over-an-axis-of-one:
    why: Only some reductions of one element give that element.
    inputs: {x: [2, 1, 4]}
    graph: |
      same = $fold <axes = [1]> (x)
      y = Neg(same)
  of-one-operand:
    graph: |
      same = $single (x)
      y = Neg(same)
  shifting:
    why: Pads that add up to 0 keep the shape, and not the elements.
    constants: {zeros: [0, 0, 1, 0, 0, -1]}
    graph: |
      same = Pad(x, zeros)
      y = Neg(same)
  scaling-by-little:
    why: The shape stays, and the elements are still resampled.
    constants: {scales: [1, 1, 1.125]}
    graph: |
      same = Resize <mode = "linear", coordinate_transformation_mode = "asymmetric"> (x, "", scales)
      y = Neg(same)
  dropout-mask:
    graph: |
      same, mask = Dropout(x, ratio)
      y = Where(mask, same, other)
  dropout-while-training:
    constants: {ratio: 0.5, training: true}
    inputs: {x: {shape: [40, 50], data: positive}}
    outputs: [y]
    graph: y = Dropout(x, ratio, training)
