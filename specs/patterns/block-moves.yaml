format: 1
pattern: block-moves
why: Four strided Slices and a Concat, or a Transpose between two Reshapes, become one op that moves blocks or channels.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/slice_concat_to_space_to_depth_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  order: {by-row: "a, b, c, d", by-column: "a, c, b, d", rotated: "b, c, d, a", repeated: "a, b, b, d"}
  move:
    depth-first: {blocks: [1, 2, 2, 2, 2, 3], perm: [0, 3, 4, 1, 5, 2], image: [1, 2, 4, 6]}
    column-first: {blocks: [1, 2, 2, 2, 2, 3], perm: [0, 1, 4, 2, 5, 3], image: [1, 2, 4, 6]}
    shuffle: {blocks: [1, 2, 4, 2, 3], perm: [0, 2, 1, 3, 4], image: [1, 8, 2, 3]}
  last: {at-the-size: [4, 6], short: [4, 4]}
shared: [move]
inputs:
  x: [1, 2, 4, 6]
constants:
  even_even: [0, 0]
  even_odd: [0, 1]
  odd_even: [1, 0]
  odd_odd: [1, 1]
  ends: [9223372036854775807, 9223372036854775807]
  axes: [2, 3]
  steps: [2, 2]
graph: |
  a = Slice(x, even_even, ends, axes, steps)
  b = Slice(x, even_odd, ends, axes, steps)
  c = Slice(x, odd_even, ends, axes, steps)
  d = Slice(x, odd_odd, ends, axes, steps)
  y = Concat <axis = 1> (a, c, b, d)
variants:
  in-another-order:
    constants: {ends: $last}
    outputs: [y]
    graph: |
      a = Slice(x, even_even, ends, axes, steps)
      b = Slice(x, even_odd, ends, axes, steps)
      c = Slice(x, odd_even, ends, axes, steps)
      d = Slice(x, odd_odd, ends, axes, steps)
      y = Concat <axis = 1> ($order)
  by-reshaping:
    near_misses: true
    inputs: {x: [1, 8, 2, 3]}
    constants: {blocks: $blocks, image: $image}
    graph: |
      split = Reshape(x, blocks)
      moved = Transpose <perm = $perm> (split)
      y = Reshape(moved, image)
skip:
  "[abcd].[se]*=*": Few other bounds for one Slice alone leave the parts one shape.
