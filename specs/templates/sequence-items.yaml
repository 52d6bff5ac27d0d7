# What the ops on sequences share: three items of different shapes, in every dtype.
signatures:
  11: {T: [ieee-floats, integers, bool]}
families:
  every-dtype:
    why: A sequence must keep every bit of its items, which may differ in shape.
    inputs:
      a: {shape: [2, 17], pattern: varied}
      b: {shape: [1, 17], pattern: varied}
      c: {shape: [3, 17], pattern: varied}
