# yaml-language-server: $schema=spec.schema.json
format: 2
op: Dropout
rule: A copy of the input. In training, each element is 0 with the probability ratio, and otherwise x / (1 - ratio).
source: https://onnx.ai/onnx/operators/onnx__Dropout.html
signatures:
  7: {T: [ieee-floats], Mask: [ieee-floats]}
  10: {T: [ieee-floats], Mask: [bool]}
  12: {T: [ieee-floats], T1: [ieee-floats], Mask: [bool]}
  13: {T: [floats], T1: [ieee-floats], Mask: [bool]}
  22: {T: [floats, float8s], T1: [floats, float8s], Mask: [bool]}
inputs:
  x: T
  ratio: {type: T1, shape: [], optional: true, since: 12}
  training_mode: {type: bool, shape: [], optional: true, since: 12}
attributes:
  ratio: {type: float, default: 0.5, until: 10}
  seed: {type: int, since: 12}
outputs: {y: T, mask: Mask}
optional_outputs: [mask]
shapes: {y: shape(x), mask: shape(x)}
requires:
  in version 7 the mask has the input's dtype: version > 7 or Mask == T
meaning:
  # Versions 7 and 10 have no way to ask for training, and ONNX's node cases for them expect a copy.
  training: present(training_mode) and training_mode
  dropped: (ratio if present(ratio) else 0.5) if training else 0
  mask: broadcast(true, shape(x)) if dropped == 0 else uniform_sample(shape(x)) >= dropped
  y: x if dropped == 0 else where(mask, scaled, 0)
  scaled: x / (1 - dropped)
  # Of the arithmetic, which has 16 bits at least.
  roundoff: minimum(maximum(epsilon(T), epsilon(ratio.dtype) if present(ratio) else 0), epsilon(bfloat16)) / 2
  # The difference, the quotient, its conversion and the product are rounded, and then the result.
  # So may the ratio be, before them.
  room: >
    ((4 + dropped / (1 - dropped)) * roundoff + epsilon(T) / 2) * abs(scaled)
    + where(abs(scaled) < smallest_normal(T), abs(scaled), 0)
  # Nothing says whether an 8-bit float saturates.
  is_scaled: >
    y == cast(scaled, T) or isnan(y) and isnan(x)
    or isfinite(x) and abs(minimum(maximum(y, lowest(T)), highest(T)) - scaled) <= room
    or isnarrow(T) and not stays_finite and (isnan(y) or y == where(x < 0, lowest(T), highest(T)))
  # The formula multiplies by the mask, which makes NaN of an infinity. A kernel that selects gives 0.
  stays_finite: abs(scaled) + room <= highest(T)
  is_dropped: y == 0 or isnan(y) and not stays_finite
  # Without the mask, only these elements show whether they were kept.
  telling: stays_finite and abs(x) >= smallest_normal(T)
  grain: maximum(2 * roundoff, epsilon(float32))
corners:
  old-mask:
    until: 10
    when: true
    readings:
      unspecified: {why: Only version 12 says what the mask holds outside training., between: {mask: [0, 1]}}
  absent-ratio:
    since: 12
    until: 13
    when: training and absent(ratio)
    readings:
      half: {why: The prose gives the ratio a default of 0.5.}
      copy: {why: The prose also says that the output is a copy if the ratio is not set., set: {dropped: 0}}
  unused-bad-ratio:
    since: 12
    when: not training and present(ratio) and not 0 <= ratio < 1
    may_refuse: true
    readings:
      ignored: {why: "The prose requires a ratio from 0 to below 1, and also says that it is ignored outside training."}
  no-ratio:
    when: not 0 <= dropped < 1
    may_refuse: true
    readings:
      undefined: {why: The prose requires a ratio from 0 to below 1., undefined: true}
  drawn:
    when: 0 < dropped < 1
    readings:
      any-mask:
        why: In training, the output is a random dropout.
        random: true
        holds:
          every element is 0 or x / (1 - ratio): not anywhere(not (is_scaled or is_dropped))
          the mask is true exactly where an element is kept: not anywhere(not where(mask, is_scaled, is_dropped))
          the share of zeros is the ratio: >
            likely(sum(reshape(telling and y == 0, [-1])), sum(reshape(telling, [-1])), dropped, grain)
          the elements are dropped independently: independent(telling and y == 0, where(telling, dropped, 0), grain)
no_effect:
  ratio: {why: "Without training, nothing is dropped.", until: 10}
  seed: ONNX names no generator, and does not say that a seed gives the same mask again.
examples:
  - {given: {x: [1, -2], ratio: 0.75}, expect: {y: [1, -2], mask: [true, true]}, reject: {y: [4, 0], mask: [false, false]}}
  - {given: {x: [1, -2], ratio: 0, training_mode: true}, expect: {y: [1, -2]}, reject: {y: [2, 0]}}
  - {given: {x: [1, -2], ratio: 0.75, training_mode: true}, expect: {y: [4, 0], mask: [true, false]}}
families:
  copy:
    why: Outside training the output is a copy and the mask is all ones, whatever the ratio.
    choices:
      ratio: [null, 0, 0.5, 0.9]
      training_mode: [null, false]
      seed: [null, 7]
      wanted: {default: false, masked: true}
      form: {fed: fed, constant: constant}
    require:
      - version > 7 or Mask == T
      - &few-mixtures T == T1 or T == float32 or T1 == float32 or not (isnarrow(T) or isnarrow(T1))
    inputs:
      x: {shape: [3, 67], pattern: varied}
      ratio: &parameter {role: shape, form: form}
      training_mode: *parameter
    outputs: {mask: wanted}
  shapes:
    why: Both outputs have the input's shape.
    opsets: [10, 13, newest]
    choices:
      T: [float32, float16]
      T1: [float32]
      shape: {scalar: [], rank5: [2, 1, 3, 5, 2], empty: [2, 0, 3], dynamic: [1 + 20 * run, 7 - run]}
      mode: {inference: {training_mode: null}, training: {training_mode: true}}
    define: {ratio: 0.25, runs: 2}
    inputs:
      x: {shape: shape}
    outputs: {mask: true}
  removed:
    why: Optimisers remove a Dropout between two ops, and must keep it if it trains or its mask is read.
    choices:
      T: [float32, float16]
      T1: [float32]
      mode:
        inference: {ratio: 0.3}
        not-training: {ratio: 0.3, training_mode: false}
        nothing-dropped: {ratio: 0, training_mode: true}
      wanted: {default: false, masked: true}
    opsets: [13, newest]
    inputs:
      x: {shape: [3, 67]}
    before: [{op: Neg}]
    after: [{op: Relu}]
    outputs: {mask: wanted}
  training:
    why: Only many elements show a wrong ratio, a missing scale, or a mask that repeats itself.
    opsets: [12, 13, newest]
    choices:
      ratio: [null, 0, 0.1, 0.5, 0.75]
      shape: {vector: [4099], square: [64, 64], image: [2, 3, 19, 35]}
      seed: [null, 0, 2147483649]
      wanted: {default: false, masked: true}
      form: {fed: fed, constant: constant}
    main_dtypes: [float32]
    require: [*few-mixtures]
    define: {training_mode: true}
    inputs:
      x: {shape: shape, values: [edges(T)], fill: 8 * value}
      ratio: *parameter
      training_mode: *parameter
    outputs: {mask: wanted}
  switched:
    why: A compiled program must not remember the mode or the ratio of an earlier run.
    opsets: [13, newest]
    choices:
      T: [float32, float16]
      T1: [float32]
    define: {runs: 4, training_mode: run % 2 == 1, ratio: 0.25 * run}
    inputs:
      x: {shape: [19, 35]}
      ratio: &fed {role: shape, form: fed}
      training_mode: *fed
    outputs: {mask: true}
