# What RNN, GRU and LSTM share. The meaning defines `cell`, the equations; `gates`, how many blocks of rows the weights
# have; `each`, how many activations a direction has; and `names`, the activations.
signatures:
  7: {T: [ieee-floats]}
  14: {T: [ieee-floats]}
  22: {T: [floats]}
inputs:
  X: T
  W: T
  R: T
  B: {type: T, optional: true}
  sequence_lens: {type: int32, optional: true}
  initial_h: {type: T, optional: true}
attributes:
  activation_alpha: {type: floats}
  activation_beta: {type: floats}
  activations: {type: strings}
  clip: {type: float}
  direction: {type: string, default: "'forward'"}
  hidden_size: {type: int}
  layout: {type: int, default: 0, since: 14}
outputs: {Y: T, Y_h: T}
optional_outputs: [Y, Y_h]
requires:
  the direction is forward, reverse or bidirectional: direction == 'forward' or direction == 'reverse' or ways == 2
  the weights fit the input, the directions and the gates: >
    rank(X) == 3 and shape(W) == [ways, gates * width, shape(X)[2]] and shape(R) == [ways, gates * width, width]
  hidden_size is that of the weights: absent(hidden_size) or hidden_size == width
  B has two biases for each gate: shape(biases) == [ways, 2 * gates * width]
  a state has a row for each direction and sequence: shape(first_hidden) == state and shape(first_cell) == state
  each sequence has a length that fits: shape(lengths) == [batch] and 0 <= lengths <= steps
  each direction has its activations: length(names) >= ways * each
shapes:
  Y: "[batch, steps, ways, width] if batch_first else [steps, ways, batch, width]"
  Y_h: state_shape
meaning:
  batch_first: present(layout) and layout != 0
  ways: 2 if direction == 'bidirectional' else 1
  steps: shape(X)[1 if batch_first else 0]
  batch: shape(X)[0 if batch_first else 1]
  width: shape(R)[2]
  state: "[ways, batch, width]"
  state_shape: "[batch, ways, width] if batch_first else state"
  swap: "[1, 0, 2] if batch_first else [0, 1, 2]"
  # What is not specified is "assumed to be 0", and every sequence as long as X.
  biases: B if present(B) else broadcast(0.0, [ways, 2 * gates * width])
  peepholes: broadcast(0.0, [ways, 3 * width])
  first_hidden: transpose(initial_h, swap) if present(initial_h) else broadcast(0.0, state)
  first_cell: broadcast(0.0, state)
  lengths: sequence_lens if present(sequence_lens) else broadcast(steps, [batch])
  kinds: activation_kinds(names[:ways * each])
  consumed: activation_scales(kinds, activation_alpha, activation_beta, false)
  placed: activation_scales(kinds, activation_alpha, activation_beta, true)
  scales: consumed
  # Clipping "is applied to the input of activations". A reversed sequence starts at its own last step.
  states: >
    recurrence(cell, transpose(X, swap), W, R, biases, peepholes, first_hidden, first_cell, lengths,
    range(ways) == 1 or direction == 'reverse', kinds, scales, clip if present(clip) else inf, T)
  bounded: within(states[0], states[1])
  hidden: bounded[:steps]
  last: bounded[steps:]
  Y: transpose(hidden, [2, 0, 1, 3]) if batch_first else hidden
  Y_h: transpose(last[0], swap)
corners:
  optional-activation:
    when: anywhere(kinds > 2)
    may_refuse: true
    readings:
      provided: {why: "The prose calls every activation optional but Relu, Tanh and Sigmoid."}
  one-scale-for-each:
    when: anywhere(consumed != placed)
    consistent: true
    readings:
      consumed: {why: The values "are consumed in the order of activation functions" by those that use them.}
      by-place: {why: "With a value for every activation, that order may also mean one each.", set: {scales: placed}}
  no-default-scale:
    when: anywhere(isnan(consumed))
    may_refuse: true
    readings:
      undefined: {why: "Defaults are those of the ops of the same name, and there is no Affine or ScaledTanh.", undefined: true}
  padded-steps:
    when: anywhere(lengths < steps)
    readings:
      any-number:
        why: Nothing is said of Y past the end of a sequence.
        set: {hidden: "within(hidden, where(grid(shape(hidden), 0) >= reshape(lengths, [batch, 1]), inf, 0))"}
  empty-sequence:
    when: anywhere(lengths == 0)
    consistent: true
    may_refuse: true
    readings:
      initial-state: {why: "A sequence of no steps has no last output, and leaves its state as it was."}
      zeros:
        why: A sequence of no steps has no last output, and what is not specified is 0 throughout the op.
        set: {last: "where(reshape(lengths, [batch, 1]) == 0, 0.0, last)"}
  nan-through-maximum:
    when: (present(clip) or anywhere(kinds == 0 or kinds > 2)) and anywhere(isnan(states[0]))
    readings:
      undefined: {why: "Clipping and most activations select by a comparison, which may drop NaN.", undefined: true}
no_effect:
  hidden_size: The shape of R gives it too.
