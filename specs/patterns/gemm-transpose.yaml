format: 1
pattern: gemm-transpose
why: A Transpose before a Gemm flips one of its flags. One after it swaps the operands and flips both.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gemm_transpose_fusion.cc
  - https://github.com/microsoft/onnxruntime/issues/32228
  - https://github.com/microsoft/onnxruntime/issues/12071
choices:
  place:
    first: |
      turned = Transpose <perm = [1, 0]> (a)
      y = Gemm(turned, b, c)
    second: |
      turned = Transpose <perm = [1, 0]> (b)
      y = Gemm(a, turned, c)
    result: |
      product = Gemm(a, b)
      y = Transpose <perm = [1, 0]> (product)
  flags: {neither: "transA = 0", first: "transA = 1", second: "transB = 1", both: "transA = 1, transB = 1"}
inputs:
  a: [3, 3]
  b: [3, 3]
  c: [3]
graph: $place
variants:
  everywhere:
    graph: |
      left = Transpose(a)
      right = Transpose(b)
      product = Gemm <$flags, alpha = 2.0> (left, right)
      y = Transpose(product)
  operand-and-biased-result:
    graph: |
      left = Transpose(a)
      product = Gemm <$flags, beta = 2.0> (left, b, c)
      y = Transpose(product)
  of-the-bias:
    inputs: {c: [3, 3]}
    graph: |
      turned = Transpose(c)
      y = Gemm(a, b, turned)
  one-value-twice:
    graph: |
      turned = Transpose(a)
      y = Gemm <$flags> (turned, turned)
  operand-and-bias:
    graph: |
      turned = Transpose(a)
      y = Gemm(turned, b, turned)
  two-gemms:
    graph: |
      turned = Transpose(a)
      y = Gemm(turned, b)
      y2 = Gemm <$flags> (b, turned)
  other-operand-is-an-output:
    outputs: [y, right]
    graph: |
      left = Transpose(a)
      right = Transpose(b)
      y = Gemm(left, right)
  product-is-an-output:
    outputs: [y, product]
    graph: |
      left = Transpose(a)
      product = Gemm(left, b)
      y = Transpose(product)
  computed-operands:
    graph: |
      negated = Neg(a)
      left = Transpose(negated)
      right = Abs(b)
      bias = Relu(c)
      y = Gemm(left, right, bias)
