# yaml-language-server: $schema=spec.schema.json
format: 2
op: LSTM
extends: [recurrence, recurrent-layers]
rule: C = f * C + i * c and H = o * h(C), from input, output and forget gates with peepholes, and a candidate c.
source: https://onnx.ai/onnx/operators/onnx__LSTM.html
inputs:
  initial_c: {type: T, optional: true}
  P: {type: T, optional: true}
attributes:
  input_forget: {type: int, default: 0}
outputs: {Y_c: T}
optional_outputs: [Y, Y_h, Y_c]
requires:
  P has three peepholes for each element: shape(peepholes) == [ways, 3 * width]
shapes: {Y_c: state_shape}
meaning:
  cell: "'LSTM' if input_forget == 0 else 'LSTM, forget gate derived'"
  gates: 4
  each: 3
  names: activations if present(activations) else ['Sigmoid', 'Tanh', 'Tanh', 'Sigmoid', 'Tanh', 'Tanh']
  peepholes: P if present(P) else broadcast(0.0, [ways, 3 * width])
  first_cell: transpose(initial_c, swap) if present(initial_c) else broadcast(0.0, state)
  Y_c: transpose(last[1], swap)
corners:
  coupled-gates:
    when: input_forget != 0
    consistent: true
    readings:
      forget-derived: {why: "The prose couples the gates and gives no equation. The forget gate may be 1 - i."}
      input-derived:
        why: The prose couples the gates and gives no equation. The input gate may be 1 - f.
        set: {cell: "'LSTM, input gate derived'"}
families:
  operands:
    choices:
      input_forget: [null, 0, 1]
      with_cell: [false, true]
      peeping: [false, true]
      cell_output: {default: true, no-last-cell: false}
    define: {gates: 4}
    inputs:
      initial_c: {shape: state, when: with_cell}
      P: {shape: [ways, 3 * width], form: weights, when: peeping}
    outputs: {Y_c: cell_output}
  every-dtype: &layer
    define: {gates: 4}
    choices: {peeping: [false, true]}
    inputs: &cell
      initial_c: {shape: state, when: started}
      P: {shape: [ways, 3 * width], form: weights, when: peeping}
    outputs: {Y_c: last_step}
  activations:
    define: {gates: 4, peeping: true}
    inputs: *cell
    outputs: {Y_c: last_step}
    choices:
      functions:
        spelled-out:
          names: "['Sigmoid', 'Tanh', 'Tanh', 'Sigmoid', 'Tanh', 'Tanh']"
        required:
          names: "['Sigmoid', 'Relu', 'Tanh', 'Tanh', 'Sigmoid', 'Relu']"
        soft:
          names: "['Softsign', 'Softplus', 'Tanh', 'Sigmoid', 'Softsign', 'Softplus']"
        scaled:
          names: "['HardSigmoid', 'ScaledTanh', 'Affine', 'HardSigmoid', 'Affine', 'ScaledTanh']"
          alphas: [0.25, 1.5, 0.5, 0.125, 0.75, 1.25]
          forward_alphas: 3
          betas: [0.625, 0.5, -0.25, 0.375, 0.25, 0.75]
          forward_betas: 3
        in-turn:
          names: "['Sigmoid', 'LeakyRelu', 'Elu', 'HardSigmoid', 'Tanh', 'LeakyRelu']"
          alphas: [0.25, 1.5, 0.125, 0.5]
          forward_alphas: 2
        thresholded:
          names: "['Sigmoid', 'ThresholdedRelu', 'Tanh', 'Sigmoid', 'Tanh', 'Tanh']"
          alphas: [0.25]
          forward_alphas: 1
        default-leaky:
          names: "['Sigmoid', 'LeakyRelu', 'Tanh', 'Sigmoid', 'Tanh', 'Elu']"
        default-hard:
          names: "['HardSigmoid', 'Tanh', 'Tanh', 'Sigmoid', 'ThresholdedRelu', 'Tanh']"
  batch-first: *layer
  clipped: *layer
  widths: *layer
  extremes: *layer
  changing: *layer
  in-a-graph: *layer
  large-cell:
    why: The cell enters the activation h, so it is clipped on the way there. The cell that is kept is not.
    choices:
      T: [float32]
    define: {clip: 1, hidden_size: 3}
    inputs:
      X: {shape: [2, 2, 5]}
      W: {shape: [1, 12, 5], form: constant}
      R: {shape: [1, 12, 3], form: constant}
      initial_c: {shape: [1, 2, 3], fill: 8 * value}
    outputs: {Y: true, Y_c: true}
  at-scale:
    <<: *layer
    choices: {peeping: [false, true], input_forget: [null, 1]}
examples:
  # i is 0.5 + 2 / 8, f is 0.25 + 2 / 2 and c is 4, so C is 5.5. Then o is 2 + 5.5 / 4.
  - given:
      X: [[[1]]]
      W: [[[0.5], [2], [0.25], [4]]]
      R: [[[0], [0], [0], [0]]]
      initial_c: [[[2]]]
      P: [[0.125, 0.25, 0.5]]
      activations: [Relu, Relu, Relu]
    expect: {Y_h: [[[18.5625]]], Y_c: [[[5.5]]]}
    reject: {Y_h: [[[13.75]]], Y_c: [[[2.5]]]}
