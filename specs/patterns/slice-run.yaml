format: 1
pattern: slice-run
why: A Slice that takes everything is dropped, and two in a row become one.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/slice_elimination.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  bounds:
    every-other: {from: [0], to: [9223372036854775807], by: [2]}
    but-the-last: {from: [0], to: [-1], by: [1]}
    to-the-size: {from: [0], to: [6], by: [1]}
    from-before-the-start: {from: [-9], to: [2147483647], by: [1]}
    reversed: {from: [-1], to: [-9223372036854775808], by: [-1]}
    backward-from-the-start: {from: [0], to: [-9223372036854775808], by: [-1]}
    backward-to-the-start: {from: [9], to: [0], by: [-1]}
inputs:
  x: [3, 6]
constants:
  starts: [0]
  ends: [9223372036854775807]
  axes: [1]
  steps: [1]
  later_starts: [1]
  later_ends: [5]
  later_axes: [1]
graph: |
  all = Slice(x, starts, ends, axes, steps)
  y = Neg(all)
variants:
  nearly-all: {constants: {starts: $from, ends: $to, steps: $by}}
  twice:
    near_misses: true
    constants: {starts: [1], ends: [-1]}
    graph: |
      part = Slice(x, starts, ends, axes)
      y = Slice(part, later_starts, later_ends, later_axes)
  stepping-twice:
    constants: {starts: $from, ends: $to, steps: $by, later_starts: [-1], later_ends: [-9], back: [-2]}
    graph: |
      part = Slice(x, starts, ends, axes, steps)
      y = Slice(part, later_starts, later_ends, later_axes, back)
