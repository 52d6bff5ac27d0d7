format: 1
pattern: qdq-after-movement
why: A pair of Quantize and Dequantize is copied in front of an op that only moves elements, so that the op can run on integers.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/qdq_propagation.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/transpose_optimization/onnx_transpose_optimization.cc
dtypes: [uint8]
choices:
  move:
    transpose: Transpose <perm = [1, 0]> (value)
    reshape: Reshape(value, shape)
inputs:
  x: {type: float32, shape: [3, 4]}
constants:
  scale: 2
  zero: 7
  shape: [2, 6]
graph: |
  value = Neg(x)
  moved = $move
  q = QuantizeLinear(moved, scale, zero)
  y = DequantizeLinear(q, scale, zero)
variants:
  of-an-output: {outputs: [y, value]}
