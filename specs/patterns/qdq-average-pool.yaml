format: 1
pattern: qdq-average-pool
why: An average between Dequantize and Quantize runs on integers, in a kernel that must heed all of the pool's attributes.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/nhwc_transformer.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  pool:
    window: AveragePool <kernel_shape = [2, 3], pads = [1, 0, 0, 1]>
    global: GlobalAveragePool
  window:
    overhanging: kernel_shape = [2, 2], strides = [3, 2], ceil_mode = 1
    overhanging-padded: kernel_shape = [3, 3], strides = [2, 2], pads = [0, 1, 0, 0], ceil_mode = 1
    dilated: kernel_shape = [2, 2], dilations = [2, 1]
    same-lower: kernel_shape = [2, 2], auto_pad = "SAME_LOWER"
    whole: kernel_shape = [4, 5]
    whole-and-padded: kernel_shape = [4, 5], pads = [0, 0, 1, 1]
  counting: [0, 1]
shared: [pool]
inputs:
  x: [1, 2, 4, 5]
constants:
  x_scale: 0.5
  x_zero: 3
  y_scale: 0.11
  y_zero: 60
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  mean = $pool (real)
  y = QuantizeLinear(mean, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  much-finer-result: {constants: {y_scale: 0.00001}}
  window:
    opsets: [13, 19]
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      mean = AveragePool <$window, count_include_pad = $counting> (real)
      y = QuantizeLinear(mean, y_scale, y_zero)
