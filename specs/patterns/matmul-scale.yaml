format: 1
pattern: matmul-scale
why: A scalar factor or divisor on either side of a MatMul becomes its alpha, which is a float32.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_scale_fusion.cc
  - https://github.com/microsoft/onnxruntime/issues/10950
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  place:
    after: |
      product = MatMul(a, b)
      y = $op (product, k)
    before: |
      scaled = $op (a, k)
      y = MatMul(scaled, b)
  op: [Mul, Div]
shared: [op]
inputs:
  a: [3, 3]
  b: [3, 3]
constants:
  k: 3
  k2: -0.5
graph: $place
variants:
  not-a-float32: {dtypes: [float64], constants: {k: 0.1}}
  beyond-float32: {dtypes: [float64], constants: {k: 1e60}}
  integers: {dtypes: [int32, int64]}
  large-integers: {dtypes: [int32, int64], constants: {k: 16777217}, inputs: {a: {shape: [3, 3], fill: value % 2}}}
  raising-the-rank: {constants: {k: [[[3]]]}}
  vector-to-matrix: {inputs: {a: [3]}, constants: {k: [[3]]}}
  scalar-to-vector: {inputs: {a: [], b: [1, 3]}, constants: {k: [3]}}
  constant-weights: {constants: {b: {shape: [3, 3]}, k: [2, -3, 5]}}
  constant-weights-by-row: {constants: {b: {shape: [3, 3]}, k: [[2], [-3], [5]]}}
  no-terms: {inputs: {a: [3, 0], b: [0, 3]}}
  everywhere:
    graph: |
      left = $op (a, k)
      right = Mul(k2, b)
      product = MatMul(left, right)
      y = Div(product, k2)
  on-both-operands:
    graph: |
      scaled = $op (a, k)
      y = MatMul(scaled, scaled)
  between-two-products:
    why: The scale must go into one of them only.
    graph: |
      first = MatMul(a, b)
      scaled = $op (first, k)
      y = MatMul(scaled, b)
  before-two-products:
    graph: |
      scaled = $op (a, k)
      y = MatMul(scaled, b)
      y2 = MatMul(b, scaled)
  twice:
    graph: |
      product = MatMul(a, b)
      once = $op (product, k)
      y = Mul(once, k2)
  after-a-transpose:
    graph: |
      turned = Transpose(a)
      scaled = $op (turned, k)
      y = MatMul(b, scaled)
