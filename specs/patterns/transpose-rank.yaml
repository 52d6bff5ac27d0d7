format: 1
pattern: transpose-rank
why: A Transpose is pushed through an op that splits its input, or changes its rank, or only reads its shape.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/transpose_optimization/onnx_transpose_optimization.cc
  - https://github.com/microsoft/onnxruntime/pull/29453
  - https://github.com/microsoft/onnxruntime/issues/9671
opsets: [15]
choices:
  op:
    squeeze: "middle = Squeeze(turned, axis)  y = Transpose <perm = [0, 2, 1]> (middle)"
    unsqueeze: "middle = Unsqueeze(turned, axis)  y = Transpose <perm = [0, 3, 4, 1, 2]> (middle)"
    split: "a, b = Split <axis = 1> (turned, lengths)  y = Transpose <perm = [0, 2, 3, 1]> (a)  z = Transpose <perm = [0, 2, 3, 1]> (b)"
    shape: y = Shape(turned)
    as-a-transpose: "middle = Reshape(turned, moved)  y = Transpose <perm = [1, 0, 3, 2]> (middle)"
  sizes: {merging: [2, 4, 3], across: [8, 3], splitting: [2, 2, 2, 1, 3], copying: [0, 0, -1, 1], same-rank: [4, 2, 1, 3]}
shared: [op]
inputs:
  x: [2, 1, 3, 4]
constants:
  axis: [2]
  lengths: [1, 3]
  moved: [2, 1, 4, 3]
graph: |
  turned = Transpose <perm = [0, 3, 1, 2]> (x)
  $op
variants:
  reshaped:
    constants: {moved: $sizes}
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      middle = Reshape(turned, moved)
      y = Transpose(middle)
