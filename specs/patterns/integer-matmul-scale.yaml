format: 1
pattern: integer-matmul-scale
why: A MatMulInteger, its Cast, the product of two scales and a bias become one node. With a DynamicQuantizeLinear before it, so does that.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_integer_to_float.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/dynamic_quantize_matmul_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/6008
  - https://github.com/microsoft/onnxruntime/pull/28499
choices:
  rows:
    given: |
      sum = MatMulInteger(a, b, a_zero, b_zero)
      scale = Mul(a_scale, b_scale)
    dynamic: |
      q, q_scale, q_zero = DynamicQuantizeLinear(x)
      sum = MatMulInteger(q, b, q_zero, b_zero)
      scale = Mul(q_scale, b_scale)
inputs:
  a: {type: uint8, shape: [3, 3]}
  a_scale: {value: 0.5}
  # A range of 255 quarters makes the dynamic scale exact.
  x: {shape: [3, 3], fill: "where(place == 0, -20, where(place == 4, 43.75, value))"}
constants:
  a_zero: {type: uint8, value: 7}
  b: {type: int8, shape: [3, 3]}
  b_zero: {type: int8, value: -2}
  b_scale: 0.25
  bias: {shape: [3]}
graph: |
  $rows
  real = Cast <to = $T> (sum)
  scaled = Mul(real, scale)
  y = Add(scaled, bias)
variants:
  scale-by-column: {constants: {b_scale: [0.25, 2, -1]}}
  scale-by-row: {constants: {b_scale: [[0.25], [2], [-1]]}}
  both-by-column: {constants: {b_scale: [0.25, 2, -1], b_zero: {type: int8, value: [0, 3, -2]}}}
  zero-point-by-column: {constants: {b_zero: {type: int8, value: [0, 3, -2]}}}
  first-scale-by-column: {inputs: {a_scale: {value: [0.25, 2, -1]}}}
  first-scale-by-row: {inputs: {a_scale: {value: [[0.25], [2], [-1]]}}}
  bias-of-higher-rank: {constants: {bias: {shape: [1, 1, 3]}}}
  one-column-to-three: {constants: {b: {type: int8, shape: [3, 1]}}}
  dynamic-zero-point-unused:
    graph: |
      q, q_scale, q_zero = DynamicQuantizeLinear(x)
      sum = MatMulInteger(q, b, a_zero, b_zero)
      scale = Mul(q_scale, b_scale)
      real = Cast <to = $T> (sum)
      y = Mul(real, scale)
  convolution:
    inputs: {x: {shape: [1, 1, 3, 3], fill: "where(place == 0, -20, where(place == 4, 43.75, value))"}}
    constants: {b: {type: int8, shape: [2, 1, 2, 2]}}
    graph: |
      q, q_scale, q_zero = DynamicQuantizeLinear(x)
      sum = ConvInteger <pads = [1, 0, 0, 1]> (q, b, q_zero, b_zero)
      scale = Mul(q_scale, b_scale)
      real = Cast <to = $T> (sum)
      y = Mul(real, scale)
