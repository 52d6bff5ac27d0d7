format: 1
pattern: gather-split
why: Gathers and Slices that together cover an axis become one Split.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gather_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/19600
opsets: [13]
inputs:
  x: [4, 4]
constants:
  first: {type: int64, value: 0}
  second: {type: int64, value: [1]}
  start: [2]
  end: [4]
  axes: [1]
  steps: [1]
graph: |
  data = Neg(x)
  a = Gather <axis = 1> (data, first)
  b = Gather <axis = 1> (data, second)
  c = Slice(data, start, end, axes, steps)
variants:
  from-the-end: {constants: {first: {type: int64, value: -4}, start: [-2], end: [9223372036854775807], axes: [-1]}}
  out-of-order: {constants: {first: {type: int64, value: 3}, second: {type: int64, value: [0]}, start: [1], end: [3]}}
  one-place-twice: {constants: {second: {type: int64, value: [0]}}}
  index-of-rank-2: {constants: {second: {type: int64, value: [[1]]}}}
  backwards: {constants: {start: [3], end: [1], steps: [-1]}}
  every-other: {constants: {steps: [2]}}
  with-an-empty-slice:
    graph: |
      data = Neg(x)
      a = Gather <axis = 1> (data, first)
      b = Gather <axis = 1> (data, second)
      c = Slice(data, start, end, axes)
      d = Slice(data, start, start, axes)
  gathers-only:
    opsets: [13, 18]
    inputs: {x: [2, 3]}
    constants: {second: {type: int64, value: -1}}
    graph: |
      data = Neg(x)
      b = Gather(data, second)
      a = Gather(data, first)
