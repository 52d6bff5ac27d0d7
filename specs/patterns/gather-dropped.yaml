format: 1
pattern: gather-dropped
why: A Gather of every index in order is dropped, one of a single index becomes a Squeeze, and two in a row become one.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  picks: {reversed: [2, 1, 0], from-the-end: [-3, -2, -1], repeated: [0, 1, 1], fewer: [0, 1], as-a-row: [[0, 1, 2]]}
  single: {scalar: 0, list: [0], twice: [0, 0], last: -1}
inputs:
  x: [2, 3, 4]
constants:
  indices: {type: int64, value: [0, 1, 2]}
  later: {type: int64, value: [2, 0]}
graph: |
  taken = Gather <axis = 1> (x, indices)
  y = Neg(taken)
variants:
  other-indices: {constants: {indices: {type: int64, value: $picks}}}
  on-an-axis-of-one: {inputs: {x: [2, 1, 4]}, constants: {indices: {type: int64, value: $single}}}
  twice:
    constants: {indices: {type: int64, value: $picks}, later: {type: int64, value: [-1, 0]}}
    graph: |
      taken = Gather <axis = 1> (x, indices)
      y = Gather <axis = 1> (taken, later)
