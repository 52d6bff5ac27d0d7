format: 1
pattern: split-concat
why: A Split or Slices that undo a Concat are dropped with it, and the reverse. Concats in a row become one.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  run:
    split-concat: "a, b = Split <axis = 1> (x, lengths)  joined = Concat <axis = 1> (a, b)  y = Neg(joined)"
    concat-split: "joined = Concat <axis = 1> (x, z)  a, b = Split <axis = 1> (joined)  y = Sub(a, b)"
    concat-slices: "joined = Concat <axis = 1> (x, z)  a = Slice(joined, start, middle, axis)  b = Slice(joined, middle, end, axis)  y = Sub(a, b)"
    concat-concat: "joined = Concat <axis = 1> (x, z)  y = Concat <axis = 1> (z, joined)"
  order: {in-order: "a, b, c", swapped: "b, a, c", repeated: "a, a, c", fewer: "a, b"}
  parts: {first: "nothing, x", last: "x, z, nothing", alone: x, repeated: "x, x, x"}
  across: [0, 1]
shared: [run]
inputs:
  x: [3, 4]
  z: [3, 4]
constants:
  lengths: [1, 3]
  start: [0]
  middle: [4]
  end: [8]
  axis: [1]
  first: [0]
  nothing: {shape: [3, 0]}
graph: $run
variants:
  stacked:
    why: Rows that are taken apart and stacked along another axis are a Transpose.
    constants: {axis: [$across]}
    graph: |
      p, q, r = Split(x)
      p1 = Squeeze(p, first)  q1 = Squeeze(q, first)  r1 = Squeeze(r, first)
      a = Unsqueeze(p1, axis)  b = Unsqueeze(q1, axis)  c = Unsqueeze(r1, axis)
      y = Concat <axis = $across> ($order)
    outputs: [y]
  rejoined:
    graph: |
      a, b, c = Split(x)
      joined = Concat <axis = $across> ($order)
      y = Neg(joined)
    outputs: [y]
  with-empty-parts:
    graph: |
      joined = Concat <axis = 1> ($parts)
      y = Neg(joined)
