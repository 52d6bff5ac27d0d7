format: 1
pattern: qdq-propagation
why: A Dequantize is copied forwards, and a Quantize backwards, past ops that only move or select elements.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/qdq_propagation.cc
  - https://github.com/microsoft/onnxruntime/issues/25001
  - https://github.com/microsoft/onnxruntime/pull/29192
dtypes: [uint8]
choices:
  direction:
    forwards: |
      value = DequantizeLinear(x, scale, zero)
      y = $move
    backwards: |
      value = Neg(real)
      moved = $move
      y = QuantizeLinear(moved, scale, zero)
  move:
    max-pool: MaxPool <kernel_shape = [2, 2]> (value)
    reshape: Reshape(value, shape)
    transpose: Transpose <perm = [0, 2, 3, 1]> (value)
    slice: Slice(value, one, end, one)
    unsqueeze: Unsqueeze(value, one)
shared: [move]
inputs:
  x: [1, 3, 3, 3]
  real: {type: float32, shape: [1, 3, 3, 3]}
constants:
  scale: 0.75
  zero: 7
  shape: [3, 9]
  one: [1]
  end: [3]
graph: $direction
variants:
  negative-scale: {constants: {scale: -0.75}}
  by-channel: {constants: {scale: [0.75, 0.25, 1.25], zero: [7, 3, 9]}}
  from-int32:
    dtypes: [int32]
    constants: {zero: 0}
    graph: |
      value = DequantizeLinear(x, scale, zero)
      y = $move
  signed-without-a-zero-point:
    why: A Quantize that copies these operands makes a uint8.
    dtypes: [int8]
    opsets: [13, 21]
    graph: |
      value = DequantizeLinear(x, scale)
      y = $move
  dtype-by-attribute:
    dtypes: [int8]
    opsets: [21]
    graph: |
      value = Neg(real)
      moved = $move
      y = QuantizeLinear <output_dtype = $T> (moved, scale)
  with-indices:
    why: Rounding before the pool makes ties, and so other indices.
    inputs: {real: {type: float32, shape: [1, 3, 3, 3], fill: place / 16}}
    graph: |
      moved, indices = MaxPool <kernel_shape = [2, 2]> (real)
      y = QuantizeLinear(moved, scale, zero)
