format: 1
pattern: rms-norm
why: Six nodes that spell out an RMS norm become one.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/layer_norm_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/29196
  - https://github.com/microsoft/onnxruntime/issues/31980
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/rms_fusion.cpp
opsets: [17]
choices:
  axes: {first: [0], middle: [1], last: [2], last-two: [1, 2], apart: [0, 2]}
  affine: {vector: [3], matrix: [3, 3]}
  inverse:
    one-over: Div(one, root)
    reciprocal: Reciprocal(root)
    power: Pow(root, minus_one)
  stored:
    float16: {stored_type: float16, cast_back: Cast <to = $float16>}
    float64: {stored_type: float64, cast_back: Cast <to = $float64>}
    int32: {stored_type: int32, cast_back: Cast <to = $int32>}
inputs:
  x: [4, 4]
constants:
  one: 1
  minus_one: -1
  two: 2
  epsilon: 3
  scale: {shape: [4]}
graph: |
  square = Pow(x, two)
  mean = ReduceMean <axes = [-1]> (square)
  shifted = Add(mean, epsilon)
  root = Sqrt(shifted)
  normal = Div(x, root)
  y = Mul(normal, scale)
variants:
  vector: {inputs: {x: [4]}}
  batch: {inputs: {x: [2, 3, 4]}}
  one-column-to-four: {inputs: {x: [4, 1]}}
  in-float64: {dtypes: [float64], constants: {epsilon: 0.1}}
  in-float16: {dtypes: [float16]}
  over-other-axes:
    inputs: {x: [3, 3, 3]}
    constants: {scale: {shape: $affine}}
    graph: |
      square = Pow(x, two)
      mean = ReduceMean <axes = $axes> (square)
      shifted = Add(mean, epsilon)
      root = Sqrt(shifted)
      normal = Div(x, root)
      y = Mul(normal, scale)
  times-the-inverse:
    graph: |
      square = Pow(x, two)
      mean = ReduceMean <axes = [-1]> (square)
      shifted = Add(mean, epsilon)
      root = Sqrt(shifted)
      inverse = $inverse
      normal = Mul(x, inverse)
      y = Mul(scale, normal)
  after-a-cast:
    inputs: {x: {shape: [4, 4], type: $stored_type}}
    graph: |
      cast = Cast <to = $T> (x)
      square = Pow(cast, two)
      mean = ReduceMean <axes = [-1]> (square)
      shifted = Add(mean, epsilon)
      root = Sqrt(shifted)
      normal = Div(cast, root)
      y = Mul(normal, scale)
  between-casts:
    inputs: {x: {shape: [4, 4], type: $stored_type}}
    constants: {scale: {shape: [4], type: $stored_type}}
    graph: |
      cast = Cast <to = $T> (x)
      square = Pow(cast, two)
      mean = ReduceMean <axes = [-1]> (square)
      shifted = Add(mean, epsilon)
      root = Sqrt(shifted)
      normal = Div(cast, root)
      back = $cast_back (normal)
      y = Mul(scale, back)
