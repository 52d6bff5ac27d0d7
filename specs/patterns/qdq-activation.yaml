format: 1
pattern: qdq-activation
why: An activation between Dequantize and Quantize becomes a look-up in a table.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  activation:
    leaky-relu: {op: LeakyRelu <alpha = 0.25>, step: 0.1875}
    sigmoid: {op: Sigmoid, step: 0.005}
    softmax: {op: Softmax, step: 0.00390625}
inputs:
  x: [2, 3, 4]
constants:
  x_scale: 0.25
  x_zero: 7
  y_scale: $step
  y_zero: 5
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  result = $op (real)
  y = QuantizeLinear(result, y_scale, y_zero)
variants:
  signed: {dtypes: [int8], constants: {y_zero: -128}}
  sixteen-bits: {dtypes: [uint16], opsets: [21]}
  whole-range: {dtypes: [uint8, int8], inputs: {x: {shape: [3, 23], data: full}}, constants: {x_scale: 0.03125}}
  coarse-result: {constants: {y_scale: 0.3}}
  one-in-a-row: {inputs: {x: [4, 1]}}
  before-opset-13: {opsets: [12]}
  by-channel: {constants: {x_scale: [0.25, 0.5, 0.125], x_zero: [7, 3, 9]}}
