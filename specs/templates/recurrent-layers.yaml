# Cases for a recurrence. In each family, a spec defines `gates`, how many blocks of rows the weights have.
# Weights are scaled so that the gates neither saturate nor stay linear. 16-bit cases are short, since their bounds grow fast.
families:
  operands:
    why: Each optional input and output may be left out alone, in each direction.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, float64]
      direction: &directions {default: null, forward: "'forward'", reverse: "'reverse'", bidirectional: "'bidirectional'"}
      sizes: &sizes
        unequal: {steps: 4, batch: 3, features: 6, width: 5}
        square: {steps: 2, batch: 2, features: 2, width: 2}
        one-step: {steps: 1, batch: 3, features: 3, width: 4}
        one-sequence: {steps: 5, batch: 1, features: 1, width: 3}
      layout: [null, 0]
      bias: [false, true]
      started: [false, true]
      lengths: {default: null, full: 0, ragged: 1}
      wanted: &wanted
        every-output: {all_steps: true, last_step: true}
        only-y: {all_steps: true, last_step: false}
        only-last: {all_steps: false, last_step: true}
      weights: [constant, fed]
    require: [bits(T) > 16 or all_steps or steps < 3]
    define: &usual
      ways: 2 if present(direction) and direction == 'bidirectional' else 1
      hidden_size: width
      direction: null
      steps: 3
      batch: 3
      features: 6
      width: 5
      gain: 1 / sqrt(width)
      loudness: 2
      data: mixed
      bias: true
      started: true
      lengths: null
      weights: constant
      batch_first: false
      all_steps: true
      last_step: true
      state: [batch if batch_first else ways, ways if batch_first else batch, width]
    inputs: &inputs
      X: {shape: [batch if batch_first else steps, steps if batch_first else batch, features], pattern: data}
      W: {shape: [ways, gates * width, features], fill: loudness * value / sqrt(features), form: weights}
      R: {shape: [ways, gates * width, width], fill: gain * value, form: weights}
      B: {shape: [ways, 2 * gates * width], fill: value / 2, form: weights, when: bias}
      # The longest sequence is not the first, so they are not sorted by length.
      sequence_lens: {shape: [batch], fill: steps - lengths * ((2 * place + 1) % 3) % steps, when: present(lengths)}
      initial_h: {shape: state, when: started}
    outputs: &outputs {Y: all_steps, Y_h: last_step}
  every-dtype:
    why: Each dtype has a kernel of its own. Strong inputs keep some results clear of even bfloat16's rounding.
    crossed: [version, T]
    choices:
      direction: {default: null, reverse: "'reverse'", bidirectional: "'bidirectional'"}
    define: {<<: *usual, steps: 2, batch: 9, features: 2, loudness: 8}
    inputs: *inputs
    outputs: *outputs
  batch-first:
    why: Layout 1 moves the batch to the front of the input, of the states and of the outputs.
    choices:
      T: [float32]
      direction: *directions
      sizes: *sizes
      started: [false, true]
      lengths: {default: null, ragged: 1}
      wanted: *wanted
    define: {<<: *usual, layout: 1, batch_first: true}
    inputs: *inputs
    outputs: *outputs
  activations:
    why: Each direction has its own activations, which take their alphas and betas in turn, or else the defaults.
    crossed: [functions, direction]
    choices:
      T: [float32]
      direction: {default: null, bidirectional: "'bidirectional'"}
      functions: {}
      weights: [constant, fed]
    # An option lists `names`, `alphas` and `betas` for two directions, and says how many values the first one takes.
    define:
      <<: *usual
      activations: names[:ways * length(names) // 2]
      activation_alpha: alphas[:forward_alphas] if present(alphas) and ways == 1 else alphas
      activation_beta: betas[:forward_betas] if present(betas) and ways == 1 else betas
      alphas: null
      betas: null
      forward_alphas: 0
      forward_betas: 0
      loudness: 3
    inputs: *inputs
    outputs: *outputs
  clipped:
    why: The threshold bounds what enters each activation, after the biases are added.
    choices:
      T: [float32, float16]
      clip: [0.5, 1.5, 100]
      direction: {default: null, bidirectional: "'bidirectional'"}
      bias: [false, true]
      started: [false, true]
    define: {<<: *usual, loudness: 4}
    inputs: *inputs
    outputs: *outputs
  widths:
    why: Kernels pack constant weights, work in vectors with a tail, and split a batch among threads.
    opsets: [14, newest]
    choices:
      T: [float32]
      sizes:
        width1: {width: 1}
        width8: {width: 8}
        width17: {width: 17}
        width33: {width: 33, batch: 9}
        width131: {width: 131, batch: 2, features: 33}
        long-rows: {features: 1031, width: 7}
        many-sequences: {batch: 67, width: 16}
        many-steps: {steps: 41, batch: 2}
      direction: {default: null, bidirectional: "'bidirectional'"}
      lengths: {default: null, ragged: 1}
      weights: [constant, fed]
    define: {<<: *usual, gain: 1 / width}
    inputs: *inputs
    outputs: *outputs
  extremes:
    why: Saturated gates overflow a careless exponential, and NaN must stay in its own sequence.
    opsets: [newest]
    choices:
      T: [float32, float16]
      data: {saturated: {loudness: 300}, with-nan: {data: with_nan}}
      direction: {default: null, reverse: "'reverse'"}
    define: *usual
    inputs: *inputs
    outputs: *outputs
  changing:
    why: A sequence may be empty, and a compiled program must not remember the sizes or the state of an earlier run.
    opsets: [7, newest]
    choices:
      T: [float32]
      sizes:
        repeated: {runs: 2, started: false}
        dynamic-steps: {steps: 4 - run, runs: 3, lengths: 0}
        dynamic-batch: {batch: 1 + 2 * run, runs: 3}
        one-empty: {lengths: 3}
        all-short: {lengths: 1, batch: 2, steps: 4}
        no-hidden-size: {hidden_size: null}
      direction: {default: null, bidirectional: "'bidirectional'"}
    define: *usual
    inputs:
      <<: *inputs
      sequence_lens: {shape: [batch], fill: steps - lengths * ((2 * place + 1) % 3 % 2 + (batch == 2)), when: present(lengths)}
    outputs: *outputs
  in-a-graph:
    why: The input comes from an inexact op, as it does in a stack of layers.
    opsets: [newest]
    choices:
      T: [float32]
      direction: {default: null, bidirectional: "'bidirectional'"}
    define: *usual
    inputs: *inputs
    outputs: *outputs
    before: [{op: Tanh}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    crossed: [sizes]
    choices:
      T: [float32]
      sizes:
        width35: {width: 35, batch: 2}
        batch35: {batch: 35, width: 3}
        features259: {features: 259, width: 3}
        steps35: {steps: 35, width: 3}
      direction: {default: null, reverse: "'reverse'", bidirectional: "'bidirectional'"}
      clip: [null, 0.5]
      bias: [false, true]
      started: [false, true]
      lengths: {default: null, ragged: 1}
      weights: [constant, fed]
    define: {<<: *usual, gain: 1 / width}
    inputs: *inputs
    outputs: *outputs
