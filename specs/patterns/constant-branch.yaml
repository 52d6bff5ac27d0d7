format: 1
pattern: constant-branch
why: An If with a constant condition is replaced by one of its branches, whose names then join those of the graph.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/constant_folding.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  branch:
    own-constant: "(a) <float[4] t = {1, 2, 3, 4}> { a = Add(made, t) }"
    copy: (a) { a = Identity(made) }
    constant: "(a) { a = Constant <value = float[1] {7}> () }"
    unread-node: "(a) { t = Abs(made)  a = Mul(made, weight) }"
    nested: "(a) { a = If(no) <then_branch = p () => (c) { c = Abs(made) }, else_branch = q () => (d) { d = Sub(made, weight) }> }"
    same-names: "(a) { t = Abs(made)  a = Mul(t, weight) }"
inputs:
  x: [3, 4]
constants:
  yes: true
  no: false
  weight: {shape: [4]}
  rows: {type: int64, value: 3}
  first: {type: int64, value: 0}
graph: |
  made = Neg(x)
  chosen = If(yes) <then_branch = one () => (a) { a = Mul(made, weight) }, else_branch = other () => (b) { b = Abs(made) }>
  y = Sub(chosen, x)
variants:
  twice:
    why: Both branches that are put into the graph have the same names inside.
    graph: |
      made = Neg(x)
      y = If(yes) <then_branch = one () => $branch, else_branch = other () => (b) { b = Abs(made) }>
      z = If(no) <then_branch = one () => (b) { b = Abs(made) }, else_branch = other () => $branch>
  on-a-size:
    graph: |
      sizes = Shape(x)
      size = Gather(sizes, first)
      fits = Equal(size, rows)
      y = If(fits) <then_branch = one () => (a) { a = Neg(x) }, else_branch = other () => (b) { b = Abs(x) }>
