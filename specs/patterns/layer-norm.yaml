format: 1
pattern: layer-norm
why: Nine nodes that spell out a layer norm become one.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/layer_norm_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/31144
  - https://github.com/microsoft/onnxruntime/issues/31147
  - https://github.com/microsoft/onnxruntime/issues/25855
  - https://github.com/microsoft/onnxruntime/pull/15844
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/mvn_fusion.cpp
opsets: [17]
choices:
  axes: {first: [0], middle: [1], last: [2], last-two: [1, 2], reversed: [-1, -2], apart: [0, 2], all: [0, 1, 2]}
  affine: {vector: [3], matrix: [3, 3], column: [3, 1]}
  root:
    epsilon-outside: |
      deviation = Sqrt(variance)
      root = Add(deviation, epsilon)
      y = Div(centred, root)
    power: |
      shifted = Add(variance, epsilon)
      root = Pow(shifted, half)
      y = Div(centred, root)
    reciprocal: |
      shifted = Add(variance, epsilon)
      root = Sqrt(shifted)
      inverse = Reciprocal(root)
      y = Mul(centred, inverse)
# Square, so that the graph is still valid when a mean drops its axis or takes the other.
inputs:
  x: [4, 4]
constants:
  two: 2
  half: 0.5
  epsilon: 0.5
  scale: {shape: [4]}
  bias: {shape: [4]}
graph: |
  mean = ReduceMean <axes = [-1]> (x)
  centred = Sub(x, mean)
  square = Pow(centred, two)
  variance = ReduceMean <axes = [-1]> (square)
  shifted = Add(variance, epsilon)
  root = Sqrt(shifted)
  normal = Div(centred, root)
  scaled = Mul(normal, scale)
  y = Add(scaled, bias)
variants:
  vector: {inputs: {x: [4]}}
  batch: {inputs: {x: [2, 3, 4]}}
  one-column-to-four: {inputs: {x: [4, 1]}}
  one-scale-for-all: {constants: {scale: [2], bias: [-1]}}
  in-float64: {dtypes: [float64], constants: {epsilon: 0.1}}
  in-float16: {dtypes: [float16]}
  large-offset:
    why: The graph subtracts the mean before it squares. A kernel that squares first loses the variance.
    inputs: {x: {shape: [4, 4], fill: 4096 + value}}
  over-other-axes:
    why: The last two axes make an instance norm.
    inputs: {x: [3, 3, 3]}
    constants: {scale: {shape: $affine}, bias: {shape: $affine}}
    graph: |
      mean = ReduceMean <axes = $axes> (x)
      centred = Sub(x, mean)
      square = Pow(centred, two)
      variance = ReduceMean <axes = $axes> (square)
      shifted = Add(variance, epsilon)
      root = Sqrt(shifted)
      normal = Div(centred, root)
      scaled = Mul(normal, scale)
      y = Add(scaled, bias)
  other-roots:
    graph: |
      mean = ReduceMean <axes = [-1]> (x)
      centred = Sub(x, mean)
      square = Mul(centred, centred)
      variance = ReduceMean <axes = [-1]> (square)
      $root
  subtracted-twice:
    why: The second Sub has its operands the other way round, which the square hides and the quotient does not.
    graph: |
      mean = ReduceMean <axes = [-1]> (x)
      centred = Sub(x, mean)
      opposite = Sub(mean, x)
      square = Pow(centred, two)
      variance = ReduceMean <axes = [-1]> (square)
      shifted = Add(variance, epsilon)
      root = Sqrt(shifted)
      normal = Div(opposite, root)
      scaled = Mul(normal, scale)
      y = Add(scaled, bias)
  in-float32-between-casts:
    dtypes: [float16]
    constants: {two: {type: float32, value: 2}, epsilon: {type: float32, value: 0.5}}
    graph: |
      wide = Cast <to = $float32> (x)
      mean = ReduceMean <axes = [-1]> (wide)
      centred = Sub(wide, mean)
      square = Pow(centred, two)
      variance = ReduceMean <axes = [-1]> (square)
      shifted = Add(variance, epsilon)
      root = Sqrt(shifted)
      normal = Div(centred, root)
      narrow = Cast <to = $T> (normal)
      scaled = Mul(narrow, scale)
      y = Add(scaled, bias)
