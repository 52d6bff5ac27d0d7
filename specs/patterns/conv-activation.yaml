format: 1
pattern: conv-activation
why: An activation runs inside the Conv before it, which must be given its parameters.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/conv_activation_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/nchwc_transformer.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
  - https://docs.nvidia.com/deeplearning/tensorrt/latest/performance/fusion-catalog.html
opsets: [14]
choices:
  activation:
    relu: Relu(c)
    leaky-relu: LeakyRelu <alpha = 0.25> (c)
    clip: Clip(c, low, high)
    hard-sigmoid: HardSigmoid <alpha = 0.5, beta = 0.25> (c)
    sigmoid: Sigmoid(c)
    tanh: Tanh(c)
    hard-swish: HardSwish(c)
    elu: Elu <alpha = 2.0> (c)
    prelu: PRelu(c, slope)
  # ONNX Runtime has one kernel for images and another for the rest.
  layout:
    image: {x_shape: [1, 2, 4, 4], w_shape: [3, 2, 2, 2], slope_shape: [3, 1, 1]}
    line: {x_shape: [2, 2, 4], w_shape: [3, 2, 2], slope_shape: [3, 1]}
shared: [activation, layout]
inputs:
  x: {shape: $x_shape}
constants:
  w: {shape: $w_shape, fill: value / 16}
  b: {shape: [3], fill: value / 8}
  slope: {shape: $slope_shape}
  low: -0.5
  high: 0.75
graph: |
  c = Conv(x, w, b)
  y = $activation
variants:
  bounds-crossed:
    constants: {low: 0.75, high: -0.5}
    graph: |
      c = Conv(x, w, b)
      y = Clip(c, low, high)
  two-activations:
    graph: |
      c = Conv(x, w, b)
      leaky = LeakyRelu <alpha = -2.0> (c)
      y = Clip(leaky, low, high)
  times-its-gate:
    graph: |
      c = Conv(x, w, b)
      gate = $activation
      y = Mul(c, gate)
  through-a-pool:
    why: Only an activation that never falls may move before a MaxPool.
    inputs: {x: [1, 2, 4, 4]}
    constants: {w: {shape: [3, 2, 2, 2]}}
    graph: |
      c = Conv(x, w, b)
      pooled = MaxPool <kernel_shape = [2, 2]> (c)
      y = LeakyRelu <alpha = -2.0> (pooled)
