format: 1
pattern: expand-dropped
why: An Expand is dropped if it seems to add nothing, or if the elementwise op after it would broadcast anyway.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/expand_elimination.cc
  - https://github.com/microsoft/onnxruntime/issues/11870
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  target: {same: [3, 1, 4], ones: [1, 1], more-axes: [1, 3, 1, 4], to-nothing: [3, 0, 4], wider: [2, 1]}
  after: {sum: "ReduceSum(wide, axis)", product: "Mul(wide, small)", turned: Transpose(wide)}
inputs:
  x: [3, 1, 4]
  other: [3, 2, 4]
  small: [4]
constants:
  sizes: [3, 1, 4]
  axis: [1]
graph: |
  wide = Expand(x, sizes)
  y = Neg(wide)
variants:
  before-a-broadcast:
    near_misses: true
    constants: {sizes: [3, 2, 4]}
    graph: |
      wide = Expand(x, sizes)
      y = Sub(wide, other)
  to-other-sizes:
    constants: {sizes: $target}
    graph: |
      wide = Expand(x, sizes)
      y = $after
  tiled:
    constants: {sizes: [1, 2, 1]}
    graph: |
      wide = Tile(x, sizes)
      y = $after
