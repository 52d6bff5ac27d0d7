format: 1
pattern: shape-arithmetic
why: Arithmetic on a known shape is done at load time, and its results are taken for the sizes of later values.
source:
  - https://github.com/microsoft/onnxruntime/pull/26269
  - https://github.com/microsoft/onnxruntime/issues/29072
  - https://github.com/microsoft/onnxruntime/pull/12561
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/constant_folding.cc
opsets: [15]
choices:
  op: [Add, Sub, Mul, Div]
  reader:
    top-k: "y, places = TopK(x, size)"
    filled: y = ConstantOfShape <value = float[1] {3}> (size)
    expand: "y = Expand(column, size)"
    tile: "y = Tile(row, size)"
    slice: "y = Slice(row, start, size)"
    range: "last = Squeeze(size)  y = Range(zero, last, one)"
  index: {list: [0], from-the-end: [-1]}
  by: {one: 1, negative: -2}
shared: [op]
inputs:
  x: [4, 6]
  column: [3, 1]
  row: [7]
constants:
  place: {type: int64, value: 1}
  step: {type: int64, value: 2}
  zero: {type: int64, value: 0}
  one: {type: int64, value: 1}
  start: [0]
graph: |
  sizes = Shape(x)
  size = Gather(sizes, place)
  result = $op(size, step)
  listed = Unsqueeze(result, start)
  y = Expand(column, listed)
variants:
  one-size:
    why: A list of one size must stay a list.
    constants: {place: {type: int64, value: $index}}
    graph: |
      sizes = Shape(x)
      size = Gather(sizes, place)
      $reader
  count:
    constants: {step: {type: int64, value: $by}}
    graph: |
      count = Size(x)
      result = $op(count, step)
      size = Abs(result)
      y = Range(zero, size, one)
  through-a-cast:
    why: The quotient is rounded down in a float.
    constants: {share: 0.6}
    graph: |
      sizes = Shape(x)
      real = Cast <to = $T> (sizes)
      scaled = Mul(real, share)
      whole = Cast <to = $int64> (scaled)
      y = ConstantOfShape <value = float[1] {3}> (whole)
