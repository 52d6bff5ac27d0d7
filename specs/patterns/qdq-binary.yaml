format: 1
pattern: qdq-binary
why: An Add or a Mul between Dequantize and Quantize runs on integers.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/issues/32132
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  op: [Add, Mul]
  other: [Sub, Max, Min]
inputs:
  a: [4, 4]
  b: [4, 4]
constants:
  a_scale: 0.5
  a_zero: 7
  b_scale: 0.25
  b_zero: 4
  y_scale: 0.375
  y_zero: 60
graph: |
  real_a = DequantizeLinear(a, a_scale, a_zero)
  real_b = DequantizeLinear(b, b_scale, b_zero)
  result = $op (real_a, real_b)
  y = QuantizeLinear(result, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16, int16], opsets: [21]}
  whole-range:
    dtypes: [uint8, int8]
    inputs: {a: {shape: [3, 23], data: full}, b: {shape: [3, 23], data: full}}
  far-beyond-the-range:
    why: The result overflows an int32 before it is saturated.
    constants: {y_scale: 1e-10}
  scalar-first: {inputs: {a: []}}
  both-broadcast: {inputs: {a: [4, 1], b: [1, 4]}}
  mixed-signs: {inputs: {b: {type: int8, shape: [4, 4]}}, constants: {b_zero: {type: int8, value: -4}}}
  by-channel: {constants: {b_scale: [0.25, 0.5, 1, 2], b_zero: [4, 0, 9, 1]}}
  with-itself:
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      result = $op (real_a, real_a)
      y = QuantizeLinear(result, y_scale, y_zero)
  other-ops:
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear(b, b_scale, b_zero)
      result = $other (real_a, real_b)
      y = QuantizeLinear(result, y_scale, y_zero)
  quantised-twice:
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear(b, b_scale, b_zero)
      result = $op (real_a, real_b)
      y = QuantizeLinear(result, y_scale, y_zero)
      y2 = QuantizeLinear(result, b_scale, a_zero)
  between-floats:
    dtypes: [uint8, int8]
    inputs: {left: {type: float32, shape: [4, 4], fill: 2 * value}, right: {type: float32, shape: [4, 4]}}
    graph: |
      quantised_a = QuantizeLinear(left, a_scale, a_zero)
      quantised_b = QuantizeLinear(right, b_scale, b_zero)
      real_a = DequantizeLinear(quantised_a, a_scale, a_zero)
      real_b = DequantizeLinear(quantised_b, b_scale, b_zero)
      result = $op (real_a, real_b)
      q = QuantizeLinear(result, y_scale, y_zero)
      y = DequantizeLinear(q, y_scale, y_zero)
