format: 1
pattern: relu-clip
why: A Relu before a Clip is dropped, and the Clip's lower bound raised to 0. Other runs of bounds become one Clip too.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/relu_clip_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
choices:
  run:
    clip-relu: "r = Clip(x, low, high)  y = Relu(r)"
    clip-clip: "r = Clip(x, low, high)  y = Clip(r, least, most)"
    max-min: "r = Max(x, low)  y = Min(r, high)"
    min-max: "r = Min(x, high)  y = Max(r, low)"
  bounds:
    both-negative: {from: -3, to: -1}
    crossed: {from: 2, to: -1}
    apart: {from: 3.5, to: 4}
shared: [run]
inputs:
  x: [3, 8]
constants:
  low: -1
  high: 2
  least: -2
  most: 1
graph: |
  r = Relu(x)
  y = Clip(r, low, high)
variants:
  integers: {dtypes: [int8, int32, int64], opsets: [14]}
  unbounded:
    dtypes: [float32, float64, int8]
    opsets: [14, 10]
    graph: |
      r = Relu(x)
      y = Clip(r)
  one-bound-for-two:
    why: The bound that is raised to 0 has another reader.
    graph: |
      r = Relu(x)
      y = Clip(r, low, high)
      z = Clip(x, low)
  others: {near_misses: true, graph: $run}
  other-bounds: {graph: $run, constants: {low: $from, high: $to}}
