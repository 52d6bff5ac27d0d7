format: 1
pattern: not-where
why: A Not before a Where is dropped, and the branches are swapped.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/not_where_fusion.cc
opsets: [13]
inputs:
  condition: {type: bool, shape: [3, 4]}
  a: [3, 4]
  b: [4]
graph: |
  opposite = Not(condition)
  y = Where(opposite, a, b)
variants:
  two-wheres:
    graph: |
      opposite = Not(condition)
      first = Where(opposite, a, b)
      y = Where(opposite, b, first)
      y2 = Neg(first)
  twice:
    graph: |
      opposite = Not(condition)
      again = Not(opposite)
      y = Where(again, a, b)
  also-a-branch:
    opsets: [13, 16]
    inputs: {other: {type: bool, shape: [3, 4]}}
    graph: |
      opposite = Not(condition)
      y = Where(opposite, a, b)
      y2 = Where(other, opposite, condition)
  computed-condition:
    opsets: [13, 16]
    inputs: {a: {shape: [3, 4], data: with_nan}}
    graph: |
      less = Less(a, b)
      opposite = Not(less)
      negated = Neg(b)
      y = Where(opposite, negated, b)
