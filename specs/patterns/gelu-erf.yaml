format: 1
pattern: gelu-erf
why: Five nodes that spell out Gelu with Erf become one.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gelu_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  product:
    halved-first: |
      halved = Mul(x, half)
      y = Mul(halved, gate)
    halved-last: |
      doubled = Mul(x, gate)
      y = Mul(doubled, half)
inputs:
  x: [4, 4]
constants:
  root_two: 1.4142135623730951
  root_half: 0.7071067811865476
  one: 1
  half: 0.5
graph: |
  scaled = Div(x, root_two)
  erf = Erf(scaled)
  gate = Add(erf, one)
  $product
variants:
  as-the-standard-op: {opsets: [20]}
  in-float16: {dtypes: [float16]}
  times-the-inverse:
    graph: |
      scaled = Mul(x, root_half)
      erf = Erf(scaled)
      gate = Add(one, erf)
      $product
  gate-halved:
    graph: |
      scaled = Div(x, root_two)
      erf = Erf(scaled)
      gate = Add(erf, one)
      halved = Mul(gate, half)
      y = Mul(x, halved)
