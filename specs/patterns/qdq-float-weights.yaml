format: 1
pattern: qdq-float-weights
why: Weights or a bias that are floats, between Dequantize and Quantize, are quantised although the model does not ask for it.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/weight_bias_quantization.cc
dtypes: [uint8]
choices:
  layer:
    conv: {op: Conv, x_shape: [1, 3, 2, 2], w_shape: [3, 3, 1, 1]}
    conv-transpose: {op: ConvTranspose, x_shape: [1, 3, 2, 2], w_shape: [3, 3, 1, 1]}
    gemm: {op: Gemm, x_shape: [4, 3], w_shape: [3, 3]}
shared: [layer]
inputs:
  x: {shape: $x_shape}
constants:
  x_scale: 0.5
  x_zero: 7
  w: {type: int8, shape: $w_shape}
  w_scale: 0.25
  w_zero: {type: int8, value: 0}
  # Multiples of the product of the scales, which lose nothing.
  b: {type: float32, value: [1.5, -2.25, 0.125]}
  y_scale: 0.375
  y_zero: 120
graph: |
  real_x = DequantizeLinear(x, x_scale, x_zero)
  real_w = DequantizeLinear(w, w_scale, w_zero)
  sum = $op (real_x, real_w, b)
  y = QuantizeLinear(sum, y_scale, y_zero)
variants:
  by-channel: {constants: {w_scale: [0.25, 0.5, 0.125], w_zero: {type: int8, value: [0, 0, 0]}}}
  bias-between-steps: {constants: {b: {type: float32, value: [1.55, -2.3, 0.06]}}}
  bias-beyond-int32: {constants: {x_scale: 0.0000152587890625, w_scale: 0.0000152587890625}}
  float-weights:
    constants: {w: {type: float32, shape: $w_shape}}
    graph: |
      real_x = DequantizeLinear(x, x_scale, x_zero)
      sum = $op (real_x, w)
      y = QuantizeLinear(sum, y_scale, y_zero)
