# What the ops on optionals share: a tensor in every dtype, and the other things that they can be given.
signatures:
  15: {T: [ieee-floats, integers, bool]}
  28: {T: [numbers, bool, narrow-28]}
families:
  every-dtype:
    why: An optional must keep every bit of its tensor.
    crossed: [version]
    inputs:
      a: {shape: [2, 17], pattern: varied}
  contents:
    why: An optional may hold a tensor, even one with no elements, or a sequence, or nothing.
    crossed: [version, content]
    choices:
      T: [float32, int64]
      shape: {scalar: [], matrix: [2, 3], no-elements: [0, 3]}
      a_form: [fed, constant]
    inputs:
      a: {shape: shape, form: a_form}
      b: {shape: shape}
