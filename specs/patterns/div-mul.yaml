format: 1
pattern: div-mul
why: One over a value, times another, becomes a single Div. Whole numbers do not allow it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/div_mul_fusion.cc
  - https://github.com/microsoft/onnxruntime/issues/32416
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  producer:
    same-cast: Cast <to = $T> (b)
    identity: Identity(b)
    dropout: Dropout(b)
    neg: Neg(b)
inputs:
  a: [3, 3]
  b: [3, 3]
constants:
  one: 1
  minus_one: -1
graph: |
  inverse = Div(one, a)
  y = Mul(inverse, b)
variants:
  integers: {dtypes: [int32, int64]}
  raising-the-rank: {constants: {one: [[[1]]]}}
  computed-factor:
    graph: |
      factor = $producer
      inverse = Div(one, a)
      y = Mul(factor, inverse)
  computed-factor-over-one:
    constants: {a: 1}
    graph: |
      factor = $producer
      inverse = Div(one, a)
      y = Mul(factor, inverse)
  squared:
    graph: |
      inverse = Div(one, a)
      y = Mul(inverse, inverse)
  two-inverses:
    graph: |
      inverse = Div(one, a)
      other = Div(one, b)
      y = Mul(inverse, other)
  by-a-power:
    graph: |
      inverse = Pow(a, minus_one)
      y = Mul(b, inverse)
