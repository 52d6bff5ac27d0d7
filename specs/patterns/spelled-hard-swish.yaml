format: 1
pattern: spelled-hard-swish
why: A value times its clipped shift by 3, over 6, becomes a HardSwish.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/hswish_fusion.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  clip:
    clip: clipped = Clip(shifted, zero, six)
    relu-min: |
      positive = Relu(shifted)
      clipped = Min(positive, six)
shared: [clip]
inputs:
  x: [4, 4]
constants:
  zero: 0
  three: 3
  six: 6
  divisor: 6
  sixth: 0.16666666666666666
graph: |
  shifted = Add(x, three)
  $clip
  product = Mul(x, clipped)
  y = Div(product, divisor)
variants:
  in-float16: {dtypes: [float16]}
  integers: {dtypes: [int32]}
  hard-sigmoid:
    graph: |
      shifted = Add(x, three)
      $clip
      y = Mul(clipped, sixth)
  nearly-a-sixth:
    constants: {sixth: 0.1667}
    graph: |
      shifted = Add(x, three)
      $clip
      product = Mul(x, clipped)
      y = Mul(product, sixth)
  times-a-hard-sigmoid:
    graph: |
      gate = HardSigmoid <alpha = 0.16666667> (x)
      y = Mul(x, gate)
  times-the-default-hard-sigmoid:
    graph: |
      gate = HardSigmoid(x)
      y = Mul(x, gate)
