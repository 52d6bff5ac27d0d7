format: 1
pattern: transpose-run
why: Two Transposes become one, or none. One that only moves axes of 1 becomes a Reshape.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/transpose_optimization/onnx_transpose_optimization.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  second: {cancelling: [0, 3, 1, 2], merging: [1, 0, 3, 2]}
  sizes: {first: [1, 3, 1, 4], two: [2, 1, 1, 3], only: [1, 5, 1, 1]}
shared: [second]
inputs:
  x: [2, 3, 4, 5]
graph: |
  turned = Transpose <perm = [0, 2, 3, 1]> (x)
  again = Transpose <perm = $second> (turned)
  y = Neg(again)
variants:
  as-the-output:
    graph: |
      turned = Transpose <perm = [0, 2, 3, 1]> (x)
      y = Transpose <perm = $second> (turned)
  all-outputs:
    outputs: [made, turned, y]
    graph: |
      made = Neg(x)
      turned = Transpose <perm = [0, 2, 3, 1]> (made)
      y = Transpose <perm = $second> (turned)
  read-in-a-body:
    inputs: {flag: {type: bool, value: true}}
    graph: |
      turned = Transpose <perm = [0, 2, 3, 1]> (x)
      again = Transpose <perm = $second> (turned)
      y = If(flag) <then_branch = yes () => (a) { a = Neg(again) }, else_branch = no () => (b) { b = Abs(again) }>
  axes-of-one:
    inputs: {x: $sizes}
    graph: y = Transpose <perm = $second> (x)
