format: 1
pattern: qdq-matmul
why: A MatMul of two dequantised operands runs on integers, with or without a Quantize after it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selectors.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  result:
    quantised: QuantizeLinear(product, y_scale, y_zero)
    real: Neg(product)
  axis: [0, 1]
shared: [result]
inputs:
  a: [3, 3]
constants:
  a_scale: 0.5
  a_zero: 7
  b: {type: int8, shape: [3, 3]}
  b_scale: 0.25
  b_zero: {type: int8, value: -2}
  y_scale: 0.625
  y_zero: 60
graph: |
  real_a = DequantizeLinear(a, a_scale, a_zero)
  real_b = DequantizeLinear(b, b_scale, b_zero)
  product = MatMul(real_a, real_b)
  y = $result
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16, int16], opsets: [21]}
  batch: {inputs: {a: [2, 3, 3]}}
  by-a-vector: {constants: {b: {type: int8, shape: [3]}}}
  no-terms: {inputs: {a: [3, 0]}, constants: {b: {type: int8, shape: [0, 3]}}}
  scales-in-float16:
    opsets: [19]
    constants:
      a_scale: {type: float16, value: 0.5}
      b_scale: {type: float16, value: 0.25}
      y_scale: {type: float16, value: 0.625}
  weights-by-axis:
    why: Scales along the summed axis cannot be taken out of the sum.
    constants: {b_scale: [0.25, 0.5, 0.125], b_zero: {type: int8, value: [0, 3, -2]}}
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear <axis = $axis> (b, b_scale, b_zero)
      product = MatMul(real_a, real_b)
      y = $result
  input-by-axis:
    constants: {a_scale: [0.25, 0.5, 1], a_zero: [7, 3, 9]}
    graph: |
      real_a = DequantizeLinear <axis = $axis> (a, a_scale, a_zero)
      real_b = DequantizeLinear(b, b_scale, b_zero)
      product = MatMul(real_a, real_b)
      y = $result
  weights-transposed:
    constants: {b_scale: [0.25, 0.5, 0.125], b_zero: {type: int8, value: [0, 0, 0]}}
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      real_b = DequantizeLinear <axis = $axis> (b, b_scale, b_zero)
      turned = Transpose(real_b)
      product = MatMul(real_a, turned)
      y = $result
  by-itself:
    graph: |
      real_a = DequantizeLinear(a, a_scale, a_zero)
      product = MatMul(real_a, real_a)
      y = $result
  between-floats:
    dtypes: [uint8, int8]
    inputs: {rows: {type: float32, shape: [3, 3], fill: 2 * value}}
    constants: {bias: {type: float32, shape: [3]}}
    graph: |
      quantised = QuantizeLinear(rows, a_scale, a_zero)
      real_a = DequantizeLinear(quantised, a_scale, a_zero)
      real_b = DequantizeLinear(b, b_scale, b_zero)
      product = MatMul(real_a, real_b)
      sum = Add(product, bias)
      q = QuantizeLinear(sum, y_scale, y_zero)
      y = DequantizeLinear(q, y_scale, y_zero)
