format: 1
pattern: range-gather
why: A Gather at the indices of a Range becomes a Slice, in which a negative bound means something else.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gather_fusion.cc
choices:
  bounds:
    negative: {first: -3, last: -1, by: 1}
    up-to-zero: {first: -3, last: 0, by: 1}
    across-zero: {first: -2, last: 2, by: 1}
    backwards: {first: 4, last: 1, by: -1}
    backwards-to-the-start: {first: 3, last: -1, by: -1}
    empty: {first: 2, last: -1, by: 1}
inputs:
  x: [5, 5]
  start: {type: int64, value: 1}
constants:
  limit: {type: int64, value: 4}
  delta: {type: int64, value: 2}
graph: |
  indices = Range(start, limit, delta)
  y = Gather <axis = 1> (x, indices)
variants:
  other-bounds:
    inputs: {start: {type: int64, value: $first}}
    constants: {limit: {type: int64, value: $last}, delta: {type: int64, value: $by}}
