format: 1
pattern: requantize
why: A Dequantize and then a Quantize with the same parameters cancel.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/qdq_final_cleanup.cc
dtypes: [uint8]
inputs:
  x: {shape: [4, 4], data: full}
constants:
  x_scale: 0.75
  x_zero: 7
  y_scale: {type: float32, value: 0.75}
  y_zero: 7
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  y = QuantizeLinear(real, y_scale, y_zero)
variants:
  to-the-other-sign: {constants: {y_zero: {type: int8, value: 7}}}
  to-eight-bits: {dtypes: [uint16], opsets: [21], constants: {y_zero: {type: uint8, value: 7}}}
  scale-overflows: {constants: {x_scale: 1e38, y_scale: 1e38}}
  no-zero-points:
    dtypes: [int8, int32]
    graph: |
      real = DequantizeLinear(x, x_scale)
      y = QuantizeLinear(real, y_scale)
  along-two-axes:
    constants: {x_scale: [0.25, 0.75, 1.25, 1.75], x_zero: [7, 3, 9, 0]}
    graph: |
      real = DequantizeLinear <axis = 0> (x, x_scale, x_zero)
      y = QuantizeLinear <axis = 1> (real, x_scale, x_zero)
  between-other-nodes:
    why: The node before the pair has a second reader, which must not lose its input.
    graph: |
      turned = Transpose(x)
      real = DequantizeLinear(turned, x_scale, x_zero)
      y = QuantizeLinear(real, y_scale, y_zero)
      y2 = Cast <to = $int32> (turned)
