format: 1
pattern: reshape-by-shape
why: Sizes that are gathered from a Shape and joined again become a constant list, with 0 for a size that is copied.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/reshape_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/3777
  - https://github.com/microsoft/onnxruntime/pull/5252
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
opsets: [15]
choices:
  rest:
    product: "product = Mul(second, third)  rest = Unsqueeze(product, at)"
    quotient: "halved = Div(second, two)  part = Unsqueeze(halved, at)  rest = Concat <axis = 0> (part, open)"
    slice: rest = Slice(sizes, from, to)
    open-and-size: "part = Unsqueeze(third, at)  rest = Concat <axis = 0> (open, part)"
inputs:
  x: {shape: [3, 4, 6], dynamic: [0, 1]}
  other: {shape: [4, 3, 6], dynamic: [0, 1]}
constants:
  zero: {type: int64, value: 0}
  one: {type: int64, value: 1}
  two: {type: int64, value: 2}
  at: [0]
  open: {type: int64, value: [-1]}
  heads: {type: int64, value: [2, -1]}
  from: [1]
  to: [9223372036854775807]
graph: |
  sizes = Shape(x)
  first = Gather(sizes, zero)
  batch = Unsqueeze(first, at)
  again = Shape(x)
  second = Gather(again, one)
  length = Unsqueeze(second, at)
  joined = Concat <axis = 0> (batch, length, heads)
  y = Reshape(x, joined)
variants:
  computed:
    graph: |
      sizes = Shape(x)
      first = Gather(sizes, zero)
      second = Gather(sizes, one)
      third = Gather(sizes, two)
      batch = Unsqueeze(first, at)
      $rest
      joined = Concat <axis = 0> (batch, rest)
      y = Reshape(x, joined)
  of-another-tensor:
    graph: |
      sizes = Shape(other)
      first = Gather(sizes, zero)
      batch = Unsqueeze(first, at)
      joined = Concat <axis = 0> (batch, heads)
      y = Reshape(x, joined)
  from-a-later-axis:
    why: From version 15, place 0 of a Shape need not be axis 0.
    graph: |
      sizes = Shape <start = 1> (x)
      first = Gather(sizes, zero)
      batch = Unsqueeze(first, at)
      joined = Concat <axis = 0> (batch, heads)
      y = Reshape(x, joined)
