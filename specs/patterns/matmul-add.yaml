format: 1
pattern: matmul-add
why: A MatMul and an Add become a Gemm, between two Reshapes if the first operand is no matrix.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_add_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  rows: {matrix: [3, 4], batch: [3, 3, 4]}
inputs:
  x: {shape: $rows}
constants:
  w: {shape: [4, 3]}
  b: {shape: [3]}
graph: |
  product = MatMul(x, w)
  y = Add(product, b)
variants:
  column-bias: {constants: {b: {shape: [3, 1]}}}
  whole-bias: {constants: {b: {shape: [3, 3]}}}
  bias-of-higher-rank: {constants: {b: {shape: [1, 1, 1, 3]}}}
  one-row-to-three: {inputs: {x: [1, 4]}, constants: {b: {shape: [3, 3]}}}
  one-column-to-three: {constants: {w: {shape: [4, 1]}}}
  vector-by-matrix: {inputs: {x: [4]}}
  matrix-by-vector: {constants: {w: {shape: [4]}}}
  batched-weights: {constants: {w: {shape: [3, 4, 3]}}}
  no-rows: {inputs: {x: [2, 0, 4]}}
  no-terms: {inputs: {x: [3, 0]}, constants: {w: {shape: [0, 3]}}}
  no-terms-in-a-batch: {inputs: {x: [2, 3, 0]}, constants: {w: {shape: [0, 3]}}}
  added-to-itself:
    graph: |
      product = MatMul(x, w)
      y = Add(product, product)
  two-products:
    inputs: {x2: [3, 4]}
    graph: |
      product = MatMul(x, w)
      other = MatMul(x2, w)
      y = Add(product, other)
  two-layers:
    constants: {w2: {shape: [3, 3]}}
    graph: |
      product = MatMul(x, w)
      hidden = Add(product, b)
      second = MatMul(hidden, w2)
      y = Add(b, second)
  between-reshapes:
    constants: {flat: [-1, 4], back: [3, -1, 3]}
    graph: |
      rows = Reshape(x, flat)
      product = MatMul(rows, w)
      shaped = Reshape(product, back)
      y = Add(shaped, b)
  then-relu:
    graph: |
      product = MatMul(x, w)
      sum = Add(product, b)
      y = Relu(sum)
