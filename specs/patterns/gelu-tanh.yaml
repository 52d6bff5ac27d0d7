format: 1
pattern: gelu-tanh
why: Eight nodes that spell out Gelu with Tanh become one.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/fast_gelu_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  inner:
    cube: |
      cube = Pow(x, three)
      small = Mul(cube, coefficient)
      sum = Add(x, small)
      inner = Mul(sum, root)
    factored: |
      small = Mul(x, coefficient)
      square = Mul(small, x)
      sum = Add(square, one)
      scaled = Mul(x, root)
      inner = Mul(scaled, sum)
shared: [inner]
inputs:
  x: [4, 4]
constants:
  three: 3
  coefficient: 0.044715
  root: 0.7978845608028654
  one: 1
  half: 0.5
# ONNX Runtime leaves the pattern alone if its result is an output, so a Neg follows.
graph: |
  $inner
  tanh = Tanh(inner)
  gate = Add(tanh, one)
  halved = Mul(x, half)
  gelu = Mul(halved, gate)
  y = Neg(gelu)
variants:
  after-a-bias:
    constants: {bias: {shape: [4], fill: value / 4}}
    graph: |
      biased = Add(x, bias)
      cube = Pow(biased, three)
      small = Mul(cube, coefficient)
      sum = Add(biased, small)
      inner = Mul(sum, root)
      tanh = Tanh(inner)
      gate = Add(tanh, one)
      halved = Mul(biased, half)
      gelu = Mul(halved, gate)
      y = Neg(gelu)
