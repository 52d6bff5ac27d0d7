format: 1
pattern: gemm-sum
why: What is added to a Gemm without a bias becomes its bias, and beta becomes 1.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gemm_sum_fusion.cc
inputs:
  a: [3, 4]
  b: [4, 3]
  c: [3, 3]
graph: |
  product = Gemm <alpha = 2.0, beta = 0.5> (a, b)
  y = Sum(product, c)
variants:
  row: {inputs: {c: [3]}}
  column: {inputs: {c: [3, 1]}}
  one-row-to-three: {inputs: {a: [1, 4]}}
  added-to-itself:
    graph: |
      product = Gemm(a, b)
      y = Sum(product, product)
  three-terms:
    graph: |
      product = Gemm(a, b)
      y = Sum(c, product, c)
  already-biased:
    graph: |
      product = Gemm <beta = 0.5> (a, b, c)
      y = Sum(product, c)
  two-products:
    graph: |
      product = Gemm(a, b)
      other = Gemm <transA = 1, transB = 1> (b, a)
      y = Sum(product, other)
  operands-from-a-split:
    inputs: {a: [9, 3]}
    graph: |
      first, second, third = Split(a)
      product = Gemm(third, first)
      y = Sum(product, second)
