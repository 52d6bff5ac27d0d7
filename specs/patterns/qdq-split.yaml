format: 1
pattern: qdq-split
why: The Dequantize before a Split and the Quantize after each part are dropped, if all have the same parameters.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
inputs:
  x: [4, 4]
constants:
  sizes: [1, 3]
  x_scale: 0.5
  x_zero: 7
  a_scale: 0.5
  a_zero: 7
  b_scale: 0.5
  b_zero: 7
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  first, second = Split <axis = 1> (real, sizes)
  a = QuantizeLinear(first, a_scale, a_zero)
  b = QuantizeLinear(second, b_scale, b_zero)
variants:
  in-halves:
    opsets: [18]
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      first, second = Split <num_outputs = 2> (real)
      b = QuantizeLinear(second, b_scale, b_zero)
      a = QuantizeLinear(first, a_scale, a_zero)
  one-part-twice:
    outputs: [a, b]
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      first, second = Split <axis = 1> (real, sizes)
      a = QuantizeLinear(second, a_scale, a_zero)
      b = QuantizeLinear(second, b_scale, b_zero)
