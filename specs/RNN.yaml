# yaml-language-server: $schema=spec.schema.json
format: 2
op: RNN
extends: [recurrence, recurrent-layers]
rule: H = f(X * W^T + H * R^T + Wb + Rb), step by step in one direction or both.
source: https://onnx.ai/onnx/operators/onnx__RNN.html
attributes:
  activations: {default: "['Tanh', 'Tanh']"}
meaning:
  cell: "'RNN'"
  gates: 1
  each: 1
  names: activations
families:
  operands: &layer {define: {gates: 1}}
  activations:
    define: {gates: 1}
    choices:
      functions:
        spelled-out:
          names: "['Tanh', 'Tanh']"
        relu:
          names: "['Relu', 'Sigmoid']"
        sigmoid:
          names: "['Sigmoid', 'Relu']"
        softsign:
          names: "['Softsign', 'Softplus']"
        softplus:
          names: "['Softplus', 'Softsign']"
        affine:
          names: "['Affine', 'ScaledTanh']"
          alphas: [0.75, 1.5]
          forward_alphas: 1
          betas: [-0.25, 0.5]
          forward_betas: 1
        scaled-tanh:
          names: "['ScaledTanh', 'HardSigmoid']"
          alphas: [1.5, 0.75]
          forward_alphas: 1
          betas: [0.5, 0.25]
          forward_betas: 1
        leaky:
          names: "['LeakyRelu', 'Elu']"
          alphas: [0.25, 1.5]
          forward_alphas: 1
        thresholded:
          names: "['ThresholdedRelu', 'Tanh']"
          alphas: [0.25]
          forward_alphas: 1
        default-leaky:
          names: "['LeakyRelu', 'Elu']"
        default-hard:
          names: "['HardSigmoid', 'ThresholdedRelu']"
  every-dtype: *layer
  batch-first: *layer
  clipped: *layer
  widths: *layer
  extremes: *layer
  changing: *layer
  in-a-graph: *layer
  at-scale: *layer
examples:
  - given: {X: [[[1]], [[-2]]], W: [[[2]]], R: [[[3]]], B: [[0.5, 0.25]], activations: [Relu]}
    expect: {Y: [[[[2.75]]], [[[5]]]], Y_h: [[[5]]]}
    reject: {Y: [[[[2.5]]], [[[5.001]]]]}
  - given: {X: [[[1]], [[2]], [[9]]], W: [[[1]]], R: [[[3]]], sequence_lens: [2], direction: "'reverse'", activations: [Relu]}
    expect: {Y_h: [[[7]]]}
  - {given: {X: [[[4]]], W: [[[1]]], R: [[[1]]], clip: 1}, expect: {Y_h: [[[0.7615942]]]}, reject: {Y_h: [[[0.9993293]]]}}
