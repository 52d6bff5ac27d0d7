format: 1
pattern: gemm-activation
why: An activation runs inside the Gemm before it. Both may have an alpha and a beta.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/gemm_activation_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
choices:
  activation:
    relu: Relu
    leaky-relu: LeakyRelu <alpha = 0.25>
    elu: Elu <alpha = 2.0>
    selu: Selu <alpha = 2.0, gamma = 0.25>
    hard-sigmoid: HardSigmoid <alpha = 0.25, beta = 0.75>
    thresholded-relu: ThresholdedRelu <alpha = 0.25>
    sigmoid: Sigmoid
    tanh: Tanh
    softplus: Softplus
    softsign: Softsign
shared: [activation]
inputs:
  a: [4, 4]
constants:
  b: {shape: [4, 4], fill: value / 8}
  c: {shape: [4], fill: value / 4}
graph: |
  product = Gemm <alpha = 0.5, beta = -1.0> (a, b, c)
  y = $activation (product)
variants:
  no-terms: {inputs: {a: [4, 0]}, constants: {b: {shape: [0, 4]}}}
  in-float64: {dtypes: [float64]}
  in-float16: {dtypes: [float16]}
