format: 1
pattern: relu-clip
why: A Relu before a Clip is dropped, and the Clip's lower bound raised to 0.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/relu_clip_fusion.cc
inputs:
  x: [3, 8]
constants:
  low: -1
  high: 2
graph: |
  r = Relu(x)
  y = Clip(r, low, high)
