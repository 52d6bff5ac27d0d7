format: 1
pattern: spelled-softmax
why: An Exp over its own sum becomes a Softmax, with or without the maximum taken off first.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/softmax_fusion.cpp
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/bias_softmax_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/12517
choices:
  axis: [0, 1, -1]
inputs:
  x: [3, 3, 3]
constants:
  axes: [-1]
graph: |
  highest = ReduceMax <axes = [-1]> (x)
  shifted = Sub(x, highest)
  exp = Exp(shifted)
  sum = ReduceSum(exp, axes)
  y = Div(exp, sum)
variants:
  unshifted: &unshifted
    graph: |
      exp = Exp(x)
      sum = ReduceSum(exp, axes)
      y = Div(exp, sum)
  unshifted-over-two-axes: {<<: *unshifted, constants: {axes: [1, 2]}}
  unshifted-dropping-the-axis:
    graph: |
      exp = Exp(x)
      sum = ReduceSum <keepdims = 0> (exp, axes)
      y = Div(exp, sum)
  after-a-mask:
    inputs: {mask: [3, 1, 3]}
    graph: |
      masked = Add(x, mask)
      y = Softmax <axis = $axis> (masked)
  then-log:
    graph: |
      probabilities = Softmax <axis = $axis> (x)
      y = Log(probabilities)
