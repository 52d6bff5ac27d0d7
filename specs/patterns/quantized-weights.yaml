format: 1
pattern: quantized-weights
why: A MatMul by dequantised weights becomes a kernel that reads them packed, and that may quantise the other operand too.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/pull/27769
opsets: [21]
choices:
  stored: [int4, uint4, int8, uint8]
  axis: [0, 1]
shared: [stored]
inputs:
  # Each block of 16 has 127 as its largest, so the rows lose nothing if they are quantised to eight bits.
  x: {shape: [2, 32], fill: "where(place % 16 == 0, 127, 4 * value)"}
constants:
  w: {type: $stored, shape: [32, 3]}
  scale: [[0.25, 2, 1], [0.5, 0.125, 4]]
  zero: {type: $stored, value: [[1, 0, 3], [2, 5, 0]]}
  bias: {shape: [3]}
graph: |
  real = DequantizeLinear <axis = 0, block_size = 16> (w, scale, zero)
  y = MatMul(x, real)
variants:
  any-rows: {inputs: {x: [2, 32]}}
  last-block-short:
    inputs: {x: {shape: [2, 21], fill: "where(place % 21 % 16 == 0, 127, 4 * value)"}}
    constants: {w: {type: $stored, shape: [21, 3]}}
  no-zero-point:
    graph: |
      real = DequantizeLinear <axis = 0, block_size = 16> (w, scale)
      product = MatMul(x, real)
      y = Add(product, bias)
  per-tensor:
    constants: {scale: 0.25, zero: {type: $stored, value: 3}}
    graph: |
      real = DequantizeLinear(w, scale, zero)
      y = MatMul(x, real)
  by-axis:
    inputs: {x: {shape: [2, 3], fill: "where(place % 3 == 0, 127, 4 * value)"}}
    constants: {w: {type: $stored, shape: [3, 3]}, scale: [0.25, 2, 1], zero: {type: $stored, value: [1, 0, 3]}}
    graph: |
      real = DequantizeLinear <axis = $axis> (w, scale, zero)
      y = MatMul(x, real)
  in-a-gemm:
    graph: |
      real = DequantizeLinear <axis = 0, block_size = 16> (w, scale, zero)
      y = Gemm(x, real, bias)
  in-a-gemm-with-factors:
    graph: |
      real = DequantizeLinear <axis = 0, block_size = 16> (w, scale, zero)
      y = Gemm <alpha = 2.0, beta = -0.5> (x, real, bias)
