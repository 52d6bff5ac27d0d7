format: 1
pattern: qdq-concat
why: A Concat between Dequantize and Quantize requantises each operand, or copies those that have the result's parameters.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
inputs:
  a: [3, 3]
  b: [3, 3]
constants:
  a_scale: 0.375
  a_zero: 7
  b_scale: 0.5
  b_zero: 4
  y_scale: 0.375
  y_zero: 7
graph: |
  real_a = DequantizeLinear(a, a_scale, a_zero)
  real_b = DequantizeLinear(b, b_scale, b_zero)
  both = Concat <axis = 1> (real_a, real_b)
  y = QuantizeLinear(both, y_scale, y_zero)
variants:
  whole-range: {dtypes: [uint8, int8], inputs: {b: {shape: [3, 23], data: full}}}
  one-is-empty: {inputs: {b: [3, 0]}}
  by-row: {constants: {b_scale: [0.5, 1, 0.25], b_zero: [4, 0, 9]}}
  one-operand:
    graph: |
      real_b = DequantizeLinear(b, b_scale, b_zero)
      both = Concat <axis = 1> (real_b)
      y = QuantizeLinear(both, y_scale, y_zero)
  one-operand-twice:
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear(b, b_scale, b_zero)
      both = Concat <axis = 0> (real_b, real_a, real_b)
      y = QuantizeLinear(both, y_scale, y_zero)
