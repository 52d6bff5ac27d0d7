# yaml-language-server: $schema=spec.schema.json
format: 2
op: MatMul
extends: [contraction, matrix-products]
rule: The matrix product over the last two axes, with the other axes broadcast, as in numpy.matmul.
source: https://onnx.ai/onnx/operators/onnx__MatMul.html
signatures:
  1: {T: [ieee-floats]}
  9: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
inputs: {a: T, b: T}
outputs: {y: T}
requires:
  neither operand is a scalar: rank(a) > 0 and rank(b) > 0
  the rows of a are as long as the columns of b: shape(a)[-1] == shape(b)[-minimum(rank(b), 2)]
shapes: {y: result_shape}
meaning:
  # A vector is a row on the left and a column on the right, and that axis is not in the result.
  result_shape: >
    [*broadcast_shapes(shape(a)[:-2], shape(b)[:-2]), *shape(a)[-2:-1], *(shape(b)[-1:] if rank(b) > 1 else [])]
  left: reshape(a, [*shape(a)[:-1], 1, shape(a)[-1]])
  right: reshape(move(b, -1, -2), [*shape(b)[:-2], 1, shape(b)[-1], shape(b)[-2]]) if rank(b) > 1 else b
  bias: 0
  y: total
accuracy:
  unit: u * mass
  ulps: where(exactly, 0, roundings)
  folded: roundings + 2
  typical: {float32: typical_error}
  floor: underflow
  source: TOSA dot products
examples:
  - given: {a: [[1, 2], [3, 4]], b: [[5, 6], [7, 8]]}
    expect: {y: [[19, 22], [43, 50]]}
    reject: {y: [[17, 23], [39, "above(50, T)"]]}
  - {given: {a: [1, 2], b: [[[1], [2]], [[3], [4]]]}, expect: {y: [[5], [11]]}}
  - {given: {a: [[0, 1], [1, inf]], b: [inf, 1]}, expect: {y: [nan, inf]}, reject: {y: [1, nan]}}
  - {types: {T: int64}, given: {a: [2**53 + 1, 1], b: [1, 1]}, expect: {y: 2**53 + 2}, reject: {y: 2**53}}
