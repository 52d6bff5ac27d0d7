# yaml-language-server: $schema=spec.schema.json
format: 2
op: GRU
extends: [recurrence, recurrent-layers]
rule: H = (1 - z) * h + z * H, from an update gate z, and a candidate h that a reset gate lets see the last H.
source: https://onnx.ai/onnx/operators/onnx__GRU.html
attributes:
  linear_before_reset: {type: int, default: 0}
meaning:
  cell: "'GRU' if linear_before_reset == 0 else 'GRU, linear before reset'"
  gates: 3
  each: 2
  names: activations if present(activations) else ['Sigmoid', 'Tanh', 'Sigmoid', 'Tanh']
families:
  operands:
    define: {gates: 3}
    choices: {linear_before_reset: [null, 0, 1]}
  every-dtype: &layer
    define: {gates: 3}
    choices: {linear_before_reset: [null, 1]}
  activations:
    define: {gates: 3}
    choices:
      linear_before_reset: [null, 1]
      functions:
        spelled-out:
          names: "['Sigmoid', 'Tanh', 'Sigmoid', 'Tanh']"
        required:
          names: "['Sigmoid', 'Relu', 'Tanh', 'Sigmoid']"
        soft:
          names: "['Softsign', 'Softplus', 'Sigmoid', 'Softsign']"
        scaled:
          names: "['HardSigmoid', 'ScaledTanh', 'Affine', 'HardSigmoid']"
          alphas: [0.25, 1.5, 0.125, 0.75]
          forward_alphas: 2
          betas: [0.625, 0.5, 0.375, 0.25]
          forward_betas: 2
        in-turn:
          names: "['Sigmoid', 'LeakyRelu', 'HardSigmoid', 'Elu']"
          alphas: [0.25, 0.125, 1.5]
          forward_alphas: 1
        thresholded:
          names: "['Sigmoid', 'ThresholdedRelu', 'Sigmoid', 'Tanh']"
          alphas: [0.25]
          forward_alphas: 1
        default-leaky:
          names: "['Sigmoid', 'LeakyRelu', 'Sigmoid', 'Elu']"
        default-hard:
          names: "['HardSigmoid', 'Tanh', 'Sigmoid', 'ThresholdedRelu']"
  batch-first: *layer
  clipped: *layer
  widths: *layer
  extremes: *layer
  changing: *layer
  in-a-graph: *layer
  at-scale: *layer
examples:
  # z is 0.25 and r is 0.5, so h is 1 + 0.5 * 2 * 3 + 4, or else 1 + 0.5 * (2 * 3 + 4).
  - given: &gates
      X: [[[1]]]
      W: [[[0.25], [0.5], [1]]]
      R: [[[0], [0], [3]]]
      B: [[0, 0, 0, 0, 0, 4]]
      initial_h: [[[2]]]
      activations: [Relu, Relu]
    expect: {Y_h: [[[6.5]]]}
    reject: {Y_h: [[[5]]]}
  - {given: {<<: *gates, linear_before_reset: 1}, expect: {Y_h: [[[5]]]}, reject: {Y_h: [[[6.5]]]}}
