# What the uniform and the normal draws share. The meaning defines `standard`, each element of y in the units of the
# standard distribution; `levels` in those units, and the `shares` that lie below them; and `blur`, by which rounding
# may move an element in those units. Neither standard density passes 1, so it moves a share by no more than that.
attributes:
  seed: {type: float}
shapes: {y: sizes}
meaning:
  n: prod(sizes)[0]
  flat: reshape(standard, [n])
  # A generator of float64 may draw float32.
  grain: maximum(epsilon(T), epsilon(float32))
  surprise: 27  # each test below fails a right backend with a probability under 2 * exp(-27)
  levels_are_met: likely(sum(flat <= reshape(levels, [-1, 1])), n, reshape(shares, [-1, 1]), blur)
no_effect:
  seed: ONNX names no generator, and does not say that a seed gives the same draws again.
families:
  every-dtype:
    why: Each dtype has a generator of its own, or a conversion after one.
    define: {shape: [3, 67]}
  shapes:
    why: The output has the shape that was asked for, be it a scalar or empty.
    choices:
      size: {scalar: {shape: []}, one: {shape: [1]}, rank5: {shape: [2, 1, 3, 5, 2]}, empty: {shape: [2, 0, 3]}}
      seed: [null, 0]
  distribution:
    why: Only many draws show a wrong distribution, or a generator that repeats itself.
    choices:
      size: {vector: {shape: [16411]}, square: {shape: [128, 128]}, image: {shape: [2, 3, 41, 67]}}
      seeding: {default: {seed: null}, seeded-twice: {seed: 3.5, runs: 2}}
    crossed: [version]
    main_dtypes: [float32]
  seeds:
    why: A seed is any float, and a generator wants an unsigned integer.
    choices:
      T: [float32]
      seed: [0, 0.5, -7, 1e+10]
    crossed: [version, seed]
    define: {shape: [4099]}
  many-draws:
    why: Threads that share the work may all start from one seed.
    opsets: [21]
    choices:
      seed: [null, 42]
    crossed: [seed]
    define: {shape: [4, 2**16]}
