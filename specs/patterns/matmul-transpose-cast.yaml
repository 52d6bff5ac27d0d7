format: 1
pattern: matmul-transpose-cast
why: A Cast between a Transpose and a MatMul is moved up, so that the Transpose can become a flag of the MatMul.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_transpose_fusion.cc
choices:
  operands: {left: "turned, other", right: "other, turned"}
  perm: {last-two: [0, 2, 1], first-to-rows: [1, 0, 2], first-to-columns: [1, 2, 0]}
  partner: {batch: [3, 3, 3], matrix: [3, 3], vector: [3]}
shared: [operands, perm, partner]
inputs:
  x: {shape: [3, 3, 3], type: int32}
  other: {shape: $partner}
graph: |
  first = Transpose <perm = $perm> (x)
  turned = Cast <to = $T> (first)
  y = MatMul($operands)
