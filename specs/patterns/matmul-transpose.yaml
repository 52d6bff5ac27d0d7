format: 1
pattern: matmul-transpose
why: A Transpose of the last two axes, or one that moves the first axis past the batch, becomes a flag of the MatMul after it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_transpose_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/9734
  - https://github.com/microsoft/onnxruntime/pull/4728
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  operands: {left: "turned, other", right: "other, turned"}
  perm:
    identity: [0, 1, 2, 3]
    last-two: [0, 1, 3, 2]
    first-to-rows: [1, 2, 0, 3]
    first-to-columns: [1, 2, 3, 0]
    heads: [0, 2, 1, 3]
    keys: [0, 2, 3, 1]
    batch-and-last-two: [1, 0, 3, 2]
  partner: {vector: [2], matrix: [2, 2], batch: [2, 2, 2, 2], one-of-a-batch: [1, 2, 2, 2]}
inputs:
  x: [3, 3, 3]
  other: [3, 3, 3]
graph: |
  turned = Transpose <perm = [0, 2, 1]> (x)
  y = MatMul($operands)
variants:
  rank-4:
    inputs: {x: [2, 2, 2, 2], other: {shape: $partner}}
    graph: |
      turned = Transpose <perm = $perm> (x)
      y = MatMul($operands)
  matrix-and-vector:
    inputs: {x: [3, 3], other: [3]}
    graph: |
      turned = Transpose(x)
      y = MatMul($operands)
  oblong-and-vector:
    inputs: {x: [3, 5], other: [3]}
    graph: |
      turned = Transpose <perm = [1, 0]> (x)
      y = MatMul(turned, other)
  vector-and-oblong:
    inputs: {x: [5, 3], other: [3]}
    graph: |
      turned = Transpose <perm = [1, 0]> (x)
      y = MatMul(other, turned)
  of-a-vector:
    inputs: {x: [3], other: [3, 3]}
    graph: |
      turned = Transpose(x)
      y = MatMul($operands)
  both-operands:
    inputs: {x: [2, 2, 2, 2], other: [2, 2, 2, 2]}
    graph: |
      turned = Transpose <perm = $perm> (x)
      second = Transpose <perm = [1, 2, 3, 0]> (other)
      y = MatMul(turned, second)
  one-value-twice:
    graph: |
      turned = Transpose <perm = [0, 2, 1]> (x)
      y = MatMul(turned, turned)
  two-in-a-row:
    inputs: {x: [2, 2, 2, 2], other: [2, 2, 2, 2]}
    graph: |
      first = Transpose <perm = $perm> (x)
      turned = Transpose <perm = [0, 1, 3, 2]> (first)
      y = MatMul(turned, other)
      y2 = Neg(first)
  through-a-cast:
    inputs: {x: {shape: [3, 3, 3], type: int32}}
    graph: |
      first = Transpose <perm = [0, 2, 1]> (x)
      turned = Cast <to = $T> (first)
      y = MatMul($operands)
  of-the-result:
    graph: |
      product = MatMul(x, other)
      y = Transpose <perm = [0, 2, 1]> (product)
