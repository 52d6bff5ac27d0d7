format: 1
pattern: qdq-where
why: A Where between Dequantize and Quantize runs on integers. A scalar branch is given a Dequantize of its own first.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/where_dummy_dq.cc
dtypes: [uint8]
opsets: [16]
choices:
  branch:
    quantised: real_b = DequantizeLinear(b, b_scale, b_zero)
    scalar: real_b = Identity(filler)
  filler: {positive: 1.5, zero: 0, tiny: 1e-30, large: -1e9, infinite: -inf}
shared: [branch]
inputs:
  condition: {type: bool, shape: [4, 4]}
  a: [4, 4]
  b: [4, 4]
constants:
  a_scale: 0.375
  a_zero: 7
  b_scale: 0.5
  b_zero: 4
  filler: {type: float32, value: -1.5}
  y_scale: 0.375
  y_zero: 7
graph: |
  real_a = DequantizeLinear(a, a_scale, a_zero)
  $branch
  chosen = Where(condition, real_a, real_b)
  y = QuantizeLinear(chosen, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  all-broadcast: {inputs: {condition: {type: bool, shape: [4, 1]}, a: [1, 4], b: []}}
  scalar-first:
    dtypes: [uint8, int8]
    constants: {filler: {type: float32, value: $filler}}
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      chosen = Where(condition, filler, real_a)
      y = QuantizeLinear(chosen, y_scale, y_zero)
