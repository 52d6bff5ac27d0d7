format: 1
pattern: spelled-rotary-embedding
why: The halves of each head, swapped and mixed by cosines and sines, become one rotary embedding.
source: https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/fuse_rotary_positional_embeddings.cpp
inputs:
  x: [1, 2, 3, 4]
  cos: [1, 1, 3, 4]
  sin: [1, 1, 3, 4]
constants:
  start: [0]
  middle: [2]
  end: [9223372036854775807]
  last: [3]
  step: [1]
  minus_one: -1
graph: |
  first = Slice(x, start, middle, last, step)
  second = Slice(x, middle, end, last, step)
  negated = Mul(second, minus_one)
  rotated = Concat <axis = -1> (negated, first)
  straight = Mul(x, cos)
  crossed = Mul(rotated, sin)
  y = Add(straight, crossed)
variants:
  uneven-halves: {constants: {middle: [1]}}
  tables-of-rank-2: {inputs: {cos: [3, 4], sin: [3, 4]}}
  tables-by-head: {inputs: {cos: [1, 2, 1, 4], sin: [1, 2, 1, 4]}}
  one-angle-for-a-position: {inputs: {cos: [1, 1, 3, 1], sin: [1, 1, 3, 1]}}
  split:
    graph: |
      first, second = Split <axis = -1> (x)
      negated = Neg(second)
      rotated = Concat <axis = -1> (negated, first)
      straight = Mul(x, cos)
      crossed = Mul(rotated, sin)
      y = Add(straight, crossed)
