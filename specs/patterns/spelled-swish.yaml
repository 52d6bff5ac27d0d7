format: 1
pattern: spelled-swish
why: A value times the Sigmoid of a multiple of it becomes one node, which is SiLU or the quick Gelu.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/quick_gelu_fusion.cc
  - https://github.com/microsoft/onnxruntime/issues/32421
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  gate:
    silu: gate = Sigmoid(x)
    quick-gelu: |
      scaled = Mul(x, alpha)
      gate = Sigmoid(scaled)
inputs:
  x: {shape: [4, 4], fill: value / 4}
constants:
  alpha: 1.702
  one: 1
graph: |
  $gate
  y = Mul(x, gate)
variants:
  in-float64: {dtypes: [float64]}
  scalar: {inputs: {x: {shape: [], fill: value / 4}}, constants: {alpha: [1.702]}}
  with-exp:
    graph: |
      negated = Neg(x)
      exp = Exp(negated)
      sum = Add(exp, one)
      y = Div(x, sum)
  gating-the-other-half:
    inputs: {x: {shape: [4, 8], fill: value / 4}}
    graph: |
      first, second = Split <axis = -1> (x)
      gate = Sigmoid(first)
      swish = Mul(first, gate)
      y = Mul(swish, second)
  gating-another-input:
    inputs: {other: [4, 1]}
    graph: |
      $gate
      swish = Mul(x, gate)
      y = Mul(other, swish)
