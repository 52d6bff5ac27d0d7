format: 1
pattern: reshape-run
why: A run of Reshape, Flatten, Squeeze and Unsqueeze becomes one Reshape to the inferred shape, or nothing.
source:
  - https://github.com/microsoft/onnxruntime/issues/28348
  - https://github.com/microsoft/onnxruntime/issues/32105
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/reshape_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
opsets: [14]
choices:
  first: {reshape: "Reshape(x, flat)", flatten: Flatten <axis = 3> (x), squeeze: "Squeeze(x, two)"}
  other: {flatten: Flatten <axis = 3> (x), squeeze: "Squeeze(x, two)"}
  target: {given: [2, 6, 2], open: [4, -1, 3]}
  run:
    unsqueeze-squeeze: "middle = Unsqueeze(x, one)  shaped = Squeeze(middle, three)"
    squeeze-unsqueeze: "middle = Squeeze(x, two)  shaped = Unsqueeze(middle, one)"
    unsqueeze-gather: "middle = Unsqueeze(x, one)  shaped = Gather <axis = 1> (middle, zero)"
shared: [other, run]
inputs:
  x: [2, 3, 1, 4]
constants:
  flat: [-1, 4]
  sizes: $target
  zero: {type: int64, value: 0}
  one: [1]
  two: [2]
  three: [3]
graph: |
  middle = Reshape(x, flat)
  shaped = Reshape(middle, sizes)
  y = Neg(shaped)
variants:
  after-another-op:
    near_misses: true
    constants: {sizes: [4, -1, 3]}
    graph: |
      middle = $other
      shaped = Reshape(middle, sizes)
      y = Neg(shaped)
  axes-of-one:
    near_misses: true
    graph: $run  y = Neg(shaped)
  copying-a-size:
    why: A 0 copies a size of the node's own input, which a merged node no longer has.
    constants: {sizes: [0, 2, -1]}
  three-in-a-row:
    graph: |
      middle = $first
      wider = Unsqueeze(middle, one)
      shaped = Reshape(wider, flat)
      y = Unsqueeze(shaped, two)
  giving-the-sizes:
    why: The first Reshape feeds the second one's sizes, and not its data.
    inputs: {listed: {type: int64, value: [[4], [6]]}}
    constants: {flat: [2]}
    graph: |
      sizes2 = Reshape(listed, flat)
      y = Reshape(x, sizes2)
  after-a-reduction:
    constants: {sizes: [0, 1, -1, 1]}
    graph: |
      total = ReduceSum(x, one)
      y = Reshape(total, sizes)
