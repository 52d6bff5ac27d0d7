# yaml-language-server: $schema=spec.schema.json
format: 2
op: Bernoulli
rule: Each element is 1 with the probability that the input gives, and otherwise 0.
source: https://onnx.ai/onnx/operators/onnx__Bernoulli.html
signatures:
  15: {T1: [ieee-floats], T2: [numbers, bool]}
  22: {T1: [floats], T2: [numbers, bool]}
inputs: {p: T1}
attributes:
  dtype: {type: dtype, of: T2, default: T1}
  seed: {type: float}
outputs: {y: T2}
shapes: {y: shape(p)}
meaning:
  # The function body asks whether the draw is greater, and so gives 0 where p is 1. That is plainly not the op.
  y: where(uniform_sample(shape(p)) < p, 1, 0)
  # The body draws in the input's dtype, so a probability is met only that closely.
  grain: maximum(epsilon(T1), epsilon(float32))
  chances: reshape(p, [-1])
  # A row for each eighth of the probabilities, and one for them all.
  band: reshape(range(9), [9, 1])
  in_band: band == 8 or band == minimum(floor(8 * chances), 7)
  trials: sum(in_band)
corners:
  no-probability:
    when: anywhere(not 0 <= p <= 1)
    may_refuse: true
    readings:
      undefined: {why: The prose requires every input to lie from 0 to 1., undefined: true}
  drawn:
    when: true
    readings:
      any-sample:
        why: The op is not deterministic, even with a seed.
        random: true
        holds:
          every element is 0 or 1: not anywhere(y != 0 and y != 1)
          a probability of 0 gives 0, and one of 1 gives 1: not anywhere((p == 0 or p == 1) and y != p)
          ones are as frequent as their probabilities say: >
            likely(sum(in_band and reshape(y, [-1]) == 1), trials, sum(where(in_band, chances, 0)) / trials, grain)
          the elements are independent: independent(y == 1, p, grain)
no_effect:
  seed: The prose says that the op is not deterministic, even with a seed.
examples:
  - {given: {p: [0, 1, 0.5, 0.5]}, expect: {y: [0, 1, 0, 1]}}
families:
  every-dtype:
    why: Each pair of dtypes has a conversion of its own.
    crossed: [version, T1, T2]
    define: {dtype: T2}
    inputs:
      p: {shape: [3, 67], values: [0, 1], fill: abs(value)}
  shapes:
    why: The output has the input's shape, and by default its dtype.
    choices:
      T2: [floats]
      shape: {scalar: [], one: [1], rank5: [2, 1, 3, 5, 2], empty: [2, 0, 3], dynamic: [1 + 20 * run, 7 - run]}
    require: [T2 == T1]
    define: {runs: 2}
    inputs:
      p: {shape: shape, fill: 1 - place % 2}
  distribution:
    why: Only many draws show a wrong probability, or a generator that repeats itself.
    choices:
      T2: [float32, float16, int64, bool]
      shape: {vector: [16411], square: [128, 128], image: [2, 3, 41, 67]}
      chances:
        never: {least: 0, span: 0}
        rare: {least: 0.01, span: 0}
        even: {least: 0.5, span: 0}
        often: {least: 0.8, span: 0}
        always: {least: 1, span: 0}
        each-its-own: {least: 0, span: 1}
      seed: [null, 0, 3.5]
      form: {fed: fed, constant: constant}
    crossed: [version]
    inputs:
      p: {shape: shape, fill: least + span * abs(value), form: form}
