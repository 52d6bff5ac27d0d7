format: 1
pattern: qdq-gemm
why: A Gemm of dequantised operands runs on integers, and adds the bias to the integer sum before it scales.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/pull/28131
dtypes: [uint8]
choices:
  result:
    quantised: QuantizeLinear(sum, y_scale, y_zero)
    real: Neg(sum)
  axis: [0, 1]
  transposed: [0, 1]
shared: [result]
inputs:
  a: [3, 3]
constants:
  a_scale: 0.5
  a_zero: 7
  b: {type: int8, shape: [3, 3]}
  b_scale: 0.25
  b_zero: {type: int8, value: 0}
  c: {type: int32, value: [90, -50, 20]}
  c_scale: 0.125
  c_zero: {type: int32, value: 0}
  y_scale: 0.875
  y_zero: 60
graph: |
  real_a = DequantizeLinear(a, a_scale, a_zero)
  real_b = DequantizeLinear(b, b_scale, b_zero)
  real_c = DequantizeLinear(c, c_scale, c_zero)
  sum = Gemm(real_a, real_b, real_c)
  y = $result
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16], opsets: [21]}
  column-bias: {constants: {c: {type: int32, value: [[90], [-50], [20]]}}}
  bias-in-eight-bits: {constants: {c: {type: int8, value: [90, -50, 20]}, c_zero: {type: int8, value: 5}}}
  weights-by-axis:
    constants: {b_scale: [0.25, 0.5, 0.125], b_zero: {type: int8, value: [0, 3, -2]}}
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear <axis = $axis> (b, b_scale, b_zero)
      sum = Gemm <transB = $transposed, alpha = 2.0> (real_a, real_b)
      y = $result
