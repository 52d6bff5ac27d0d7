format: 1
pattern: transpose-broadcast
why: To push a Transpose through an elementwise op, the other operands are given more axes and transposed the other way.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/transpose_optimization/onnx_transpose_optimization.cc
choices:
  op: {sub: "Sub(turned, other)", prelu: "PRelu(turned, other)", where: "Where(mask, turned, other)"}
  second: [Add, Mul, Div, Max, Greater, Sum, Mean]
shared: [op]
inputs:
  x: [2, 3, 4, 5]
  w: [2, 4, 5, 3]
constants:
  other: {shape: [5, 1, 1]}
  mask: {shape: [3, 4]}
graph: |
  turned = Transpose <perm = [0, 3, 1, 2]> (x)
  middle = $op
  y = Transpose <perm = [0, 2, 3, 1]> (middle)
variants:
  both-transposed:
    graph: |
      turned = Transpose <perm = [0, 3, 1, 2]> (x)
      also = Transpose <perm = [0, 2, 3, 1]> (w)
      middle = $second(also, turned)
      y = Transpose <perm = [0, 2, 3, 1]> (middle)
  one-constant-for-two:
    why: A constant that is transposed in place is wrong for its other reader.
    inputs: {x: [3, 3, 3], w: [3, 3, 3]}
    constants: {other: {shape: [3, 3]}}
    graph: |
      turned = Transpose <perm = [2, 0, 1]> (x)
      middle = $second(turned, other)
      y = Transpose <perm = [1, 2, 0]> (middle)
      also = Transpose <perm = [1, 2, 0]> (w)
      later = Sub(other, also)
      z = Transpose <perm = [2, 0, 1]> (later)
  lower-rank:
    why: The transposed operand is the one that is broadcast.
    inputs: {x: [4, 3], w: [2, 3, 4]}
    graph: |
      turned = Transpose <perm = [1, 0]> (x)
      middle = $second(turned, w)
      y = Transpose <perm = [0, 2, 1]> (middle)
