format: 1
pattern: qdq-conv
why: A Conv between Dequantize and Quantize becomes a QLinearConv, which takes the bias's scale to be the product of the other two.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selectors.cc
  - https://github.com/microsoft/onnxruntime/pull/28229
  - https://github.com/microsoft/onnxruntime/pull/21712
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  granularity:
    per-tensor: {w_scales: 0.25, w_zeros: 0, b_scales: 0.125, b_zeros: 0}
    per-channel: {w_scales: [0.25, 0.5], w_zeros: [0, 0], b_scales: [0.125, 0.25], b_zeros: [0, 0]}
  conv: [Conv, ConvTranspose]
# As many channels go in as come out, so scales along the wrong axis still fit.
inputs:
  x: [1, 2, 4, 4]
constants:
  x_scale: 0.5
  x_zero: 7
  w: {type: int8, shape: [2, 2, 2, 2]}
  w_scale: $w_scales
  w_zero: {type: int8, value: $w_zeros}
  b: {type: int32, value: [90, -50]}
  b_scale: $b_scales
  b_zero: {type: int32, value: $b_zeros}
  # An odd multiple of the sum's step, so that no result is a tie.
  y_scale: 0.875
  y_zero: 60
graph: |
  real_x = DequantizeLinear(x, x_scale, x_zero)
  real_w = DequantizeLinear <axis = 0> (w, w_scale, w_zero)
  real_b = DequantizeLinear <axis = 0> (b, b_scale, b_zero)
  c = Conv(real_x, real_w, real_b)
  y = QuantizeLinear(c, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16, int16], opsets: [21]}
  weights-in-four-bits:
    opsets: [21]
    constants: {w: {type: int4, shape: [2, 2, 2, 2]}, w_zero: {type: int4, value: $w_zeros}}
  zero-point-by-channel:
    constants: {w_scale: [0.25, 0.25], w_zero: {type: int8, value: [3, -2]}, b_scale: 0.125, b_zero: {type: int32, value: 0}}
  one-dimension: {inputs: {x: [2, 2, 5]}, constants: {w: {type: int8, shape: [2, 2, 2]}}}
  input-by-channel: {constants: {x_scale: [0.5, 1], x_zero: [7, 3]}}
  output-by-channel: {constants: {y_scale: [0.875, 1.375], y_zero: [60, 100]}}
  bias-scale-nearly-right:
    constants:
      b: {type: int32, value: [1000, -300]}
      b_scale: 0.126
      b_zero: {type: int32, value: 0}
      w_scale: 0.25
      w_zero: {type: int8, value: 0}
  padded:
    why: The padding is the real 0, which is the zero point.
    graph: |
      real_x = DequantizeLinear(x, x_scale, x_zero)
      real_w = DequantizeLinear <axis = 0> (w, w_scale, w_zero)
      c = $conv <pads = [1, 0, 0, 1], strides = [2, 1]> (real_x, real_w)
      y = QuantizeLinear(c, y_scale, y_zero)
  depthwise:
    constants: {w: {type: int8, shape: [2, 1, 3, 3]}}
    graph: |
      real_x = DequantizeLinear(x, x_scale, x_zero)
      real_w = DequantizeLinear <axis = 0> (w, w_scale, w_zero)
      c = Conv <group = 2, pads = [1, 1, 1, 1]> (real_x, real_w)
      y = QuantizeLinear(c, y_scale, y_zero)
  between-floats:
    why: Exporters write a pair at each end. A signed pair is made unsigned first.
    dtypes: [uint8, int8]
    inputs: {image: {type: float32, shape: [1, 2, 4, 4], fill: 2 * value}}
    graph: |
      quantised = QuantizeLinear(image, x_scale, x_zero)
      real_x = DequantizeLinear(quantised, x_scale, x_zero)
      real_w = DequantizeLinear <axis = 0> (w, w_scale, w_zero)
      real_b = DequantizeLinear <axis = 0> (b, b_scale, b_zero)
      c = Conv(real_x, real_w, real_b)
      positive = Relu(c)
      q = QuantizeLinear(positive, y_scale, y_zero)
      y = DequantizeLinear(q, y_scale, y_zero)
