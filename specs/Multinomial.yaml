# yaml-language-server: $schema=spec.schema.json
format: 2
op: Multinomial
rule: For each row of log-probabilities, which need not be normalised, independent draws of a class.
source: https://onnx.ai/onnx/operators/onnx__Multinomial.html
signatures:
  7: {T1: [ieee-floats], T2: [int32, int64]}
  22: {T1: [floats], T2: [int32, int64]}
inputs: {x: T1}
attributes:
  dtype: {type: dtype, of: T2, default: int32}
  sample_size: {type: int, default: 1}
  seed: {type: float}
outputs: {y: T2}
requires:
  the input is a matrix with a column for each class: rank(x) == 2 and shape(x)[1] > 0
  sample_size is not negative: sample_size >= 0
shapes: {y: "[rows, sample_size]"}
meaning:
  rows: shape(x)[0]
  classes: shape(x)[1]
  weights: exp(x - largest(x))
  chances: weights / sum(weights)
  y: class_sample(chances, sample_size)
  # The weights, their running total and the draw may each be rounded, at both ends of a class's share.
  grain: 4 * maximum(epsilon(T1), epsilon(float32))
  hits: reshape(sum(reshape(y, [rows, 1, sample_size]) == reshape(range(classes), [classes, 1])), shape(x))
  likeliest: least(where(x == largest(x), position(x), classes))
corners:
  no-distribution:
    when: anywhere(isnan(x) or not isfinite(largest(x)))
    may_refuse: true
    readings:
      undefined: {why: "Nothing is said of NaN, of infinity, or of a row with no possible class.", undefined: true}
  no-samples:
    when: sample_size == 0
    may_refuse: true
    readings:
      empty: {why: Nothing is said of drawing no times.}
  drawn:
    when: true
    readings:
      any-sample:
        why: The classes are drawn from a multinomial distribution.
        random: true
        holds:
          every element is a class: not anywhere(y < 0 or y >= classes)
          no class of probability 0 is drawn: not anywhere(hits > 0 and x == -inf)
          in each row, each class is as frequent as its probability says: likely(hits, sample_size, chances, grain)
          over all rows, each class is as frequent as its probabilities say: >
            likely(sum(move(hits, 0, 1)), rows * sample_size, sum(move(chances, 0, 1)) / rows, grain)
          over all rows, the likeliest class is as frequent as its probabilities say: >
            likely(sum(reshape(y == likeliest, [-1])), rows * sample_size,
            sum(reshape(largest(chances), [rows])) / rows, grain)
          the draws are independent: independent(y == likeliest, largest(chances), grain)
no_effect:
  seed: ONNX names no generator, and does not say that a seed gives the same draws again.
examples:
  - {given: {x: [[0, -inf, 0], [-inf, 5, -inf]], sample_size: 2}, expect: {y: [[2, 0], [1, 1]]}}
families:
  every-dtype:
    why: With one possible class in a row, every draw is known.
    crossed: [version, T1, T2]
    choices:
      sample_size: [null, 1, 5]
    define: {dtype: T2}
    inputs:
      x: {shape: [19, 19], fill: "where(place == (7 * row + 3) % 19, value, -inf)"}
  shapes:
    why: The output has a row for each of the input's, however many those and the classes are.
    choices:
      shape: {one-class: [3, 1], one-row: [1, 7], no-rows: [0, 3], vocabulary: [2, 4099], dynamic: [1 + 4 * run, 7 - run]}
      sample_size: [null, 3]
    define: {runs: 2}
    inputs:
      x: {shape: shape, fill: "where(place == shape[1] - 1, 30, value)"}
  distribution:
    why: Only many draws show wrong probabilities, or draws that are sorted, repeated or made without replacement.
    choices:
      layout:
        many-draws: {shape: [3, 5], sample_size: 4099}
        many-rows: {shape: [4099, 5], sample_size: 1}
        both: {shape: [67, 19], sample_size: 131}
      logits:
        mixed: {offset: 0, spread: 2, masked: false}
        flat: {offset: 0, spread: 0, masked: false}
        masked: {offset: 0, spread: 2, masked: true}
        large: {offset: 1000 if T1 != bfloat16 else 100, spread: 2, masked: false}
        far-below: {offset: -1000 if T1 != bfloat16 else -120, spread: 2, masked: false}
      seed: [null, 0, 3.5]
      form: {fed: fed, constant: constant}
    crossed: [version]
    main_dtypes: [float32]
    inputs:
      x: {shape: shape, fill: "where(masked and place % 2 == 0, -inf, offset + spread * value)", form: form}
