format: 1
pattern: conv-residual
why: A Conv accumulates into the other operand of the Add after it, and then applies the activation.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/conv_add_act_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/nchwc_transformer.cc
  - https://github.com/microsoft/onnxruntime/issues/12498
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  # ONNX Runtime has one rewrite for constant weights, which needs a Conv on each side, and one for the rest.
  weights:
    constant: {weights: w, skipped: "Conv(skip, w2)"}
    fed: {weights: fed_w, skipped: Neg(skip)}
  sum: [Add, Sum, Mul, Max]
shared: [weights]
inputs:
  x: [1, 4, 3, 3]
  skip: [1, 4, 3, 3]
  fed_w: [4, 4, 1, 1]
constants:
  w: {shape: [4, 4, 1, 1]}
  w2: {shape: [4, 4, 1, 1]}
  b: {shape: [4]}
graph: |
  c = Conv(x, $weights, b)
  other = $skipped
  sum = Add(c, other)
  y = Relu(sum)
variants:
  skip-broadcast: {inputs: {skip: [1, 4, 1, 3]}}
  conv-broadcast: {inputs: {x: [1, 4, 1, 1]}}
  batch-broadcast: {inputs: {skip: [2, 4, 3, 3]}}
  grouped:
    inputs: {x: [2, 8, 3, 3], skip: [2, 4, 3, 3]}
    graph: |
      c = Conv <group = 2> (x, $weights, b)
      y = Add(c, skip)
  depthwise:
    constants: {w: {shape: [4, 1, 3, 3]}}
    graph: |
      c = Conv <group = 4, pads = [1, 1, 1, 1]> (x, w, b)
      y = Add(c, skip)
  its-own-input:
    graph: |
      r = Relu(x)
      c = Conv(r, $weights, b)
      y = Add(c, r)
  skip-read-again:
    why: Accumulating in place destroys the operand for its later readers.
    graph: |
      other = Conv(skip, w2)
      c = Conv(x, $weights, b)
      sum = Add(c, other)
      y = Sub(sum, other)
  two-convs:
    graph: |
      c = Conv(x, $weights, b)
      other = Conv(skip, w2, b)
      sum = $sum (c, other)
      y = Relu(sum)
  two-convs-broadcast:
    inputs: {skip: [1, 4, 1, 1]}
    graph: |
      c = Conv(x, w, b)
      other = Conv(skip, w2, b)
      y = $sum (other, c)
  one-channel-broadcast:
    constants: {w2: {shape: [1, 4, 1, 1]}}
    graph: |
      c = Conv(x, w, b)
      other = Conv(skip, w2)
      y = $sum (c, other)
  added-to-itself:
    graph: |
      c = Conv(x, $weights, b)
      y = Add(c, c)
  activation-first:
    graph: |
      c = Conv(x, $weights, b)
      r = Relu(c)
      other = Conv(skip, w2)
      y = Add(r, other)
  two-additions:
    graph: |
      c = Conv(x, $weights, b)
      sum = Add(c, skip)
      y = Add(sum, x)
