# yaml-language-server: $schema=spec.schema.json
format: 2
op: BatchNormalization
extends: [standardization, batch-normalizations]
rule: Each channel is standardized by the given mean and variance, or in training by those of the batch, then scaled and shifted.
source: https://onnx.ai/onnx/operators/onnx__BatchNormalization.html
signatures:
  7: {T: [ieee-floats], T1: [ieee-floats], T2: [ieee-floats]}
  9: {T: [ieee-floats], T1: [ieee-floats], T2: [ieee-floats]}
  14: {T: [floats], T1: [floats], T2: [floats]}
  15: {T: [floats], T1: [floats], T2: [floats]}
inputs: {x: T, scale: T1, B: T1, input_mean: T2, input_var: T2}
attributes:
  epsilon: {type: float, default: 1e-5}
  momentum: {type: float, default: 0.9}
  spatial: {type: int, default: 1, until: 7}
  training_mode: {type: int, default: 0, since: 14}
outputs: {y: T, running_mean: T2, running_var: T2, saved_mean: T, saved_var: T}
optional_outputs: [running_mean, running_var, saved_mean, saved_var]
requires:
  scale and B have the dtype of x before version 15, and the statistics before 14: >
    (version >= 15 or T1 == T) and (version >= 14 or T2 == T)
  from version 14 on, only training has further outputs, and only two: version < 14 or output_count <= 1 + 2 * training
  x has channels, or from version 9 on is a vector: rank(x) > 1 or rank(x) == 1 and version >= 9
  the other inputs have an element for each channel, or if not spatial for each activation: >
    rank(scale) == rank(B) == rank(input_mean) == rank(input_var) == count(features) and not anywhere(shape(scale) != features
    or shape(B) != features or shape(input_mean) != features or shape(input_var) != features)
shapes: {y: shape(x), running_mean: features, running_var: features, saved_mean: features, saved_var: features}
meaning:
  # Before version 14, "Output case #1: Y, mean, var, saved_mean, saved_var (training mode)".
  training: training_mode != 0 if version >= 14 else output_count > 1
  # A vector has one channel. "If spatial is false, the dimensions of scale are (C x D1 x ... x Dn)".
  features: "[1] if rank(x) == 1 else shape(x)[1:] if version == 7 and spatial == 0 else shape(x)[1:2]"
  column: "[prod(features)[0], 1]"
  by_feature: "[column[0], shape(x)[0], prod(shape(x)[1 + count(features):])[0]]"
  slices: >
    reshape(move(reshape(x, [by_feature[1], by_feature[0], by_feature[2]]), 0, 1),
    [by_feature[0], by_feature[1] * by_feature[2]])
  gain: reshape(scale, column)
  offset: reshape(B, column)
  given_mean: reshape(input_mean, column)
  given_var: reshape(input_var, column)
  # Version 15: "The computation of ReduceMean and ReduceVar uses float to avoid overflow for float16 inputs."
  stash: float32 if version >= 15 and bits(T) == 16 else T
  # Nothing says in which of the dtypes the steps are taken.
  coarser: T if epsilon(T) >= epsilon(T1) else T1
  coarsest: coarser if epsilon(coarser) >= epsilon(T2) else T2
  v: epsilon(coarsest) / 2
  # "Y = (X - input_mean) / sqrt(input_var + epsilon) * scale + B"
  factor: gain / sqrt(given_var + epsilon)
  inferred: (slices - given_mean) * factor + offset
  # Most kernels make one factor and one shift of the four parameters, so x and the mean are multiplied apart.
  mass: (abs(slices) + abs(given_mean)) * abs(factor)
  inferred_error: >
    mass * ((16 if bits(coarsest) > 16 else 7) * v + (v * (abs(given_var) + abs(epsilon)) + smallest(coarsest))
    / abs(given_var + epsilon)) + 2 * v * abs(offset) + smallest(coarsest) * (2 + abs(slices) + abs(factor))
  # In training, the statistics may be rounded to the coarsest dtype, and the later steps be taken in it.
  trained_error: error + (0 if coarsest == stash else 4 * v * (abs(slices) + abs(mean)) / spread * abs(gain))
  y: >
    reshape(move(reshape(within(standardized, trained_error) if training else within(inferred, inferred_error),
    by_feature), 0, 1), shape(x))
  # "running_mean = input_mean * momentum + current_mean * (1 - momentum)". Momentum may be rounded first.
  running_mean: >
    reshape(within(given_mean * momentum + mean * (1 - momentum), mean_error * abs(1 - momentum)
    + 4 * v * (abs(given_mean) * abs(momentum) + abs(mean) * (1 + abs(momentum)))), features) if training else input_mean
  tracked_var: variance
  running_var: >
    reshape(within(given_var * momentum + tracked_var * (1 - momentum), 2 * variance_error * abs(1 - momentum)
    + 4 * v * (abs(given_var) * abs(momentum) + tracked_var * (1 + abs(momentum)))), features) if training else input_var
  saved_mean: reshape(within(mean, mean_error), features) if training else input_mean
  saved_var: reshape(within(variance, variance_error), features) if training else input_var
corners:
  squares-overflow:
    when: training and highest(stash) < contract(abs(slices), abs(slices)) and all(isfinite(slices))
  no-spread:
    when: training and anywhere(isfinite(variance) and not least_spread > 0)
  kind-of-variance:
    until: 9
    when: training
    consistent: true
    readings:
      population: {why: Version 14 divides by the population size.}
      sample:
        why: The older prose is silent, and the paper that it cites tracks the unbiased variance.
        set: {tracked_var: variance * n / (n - 1)}
  infinite-parameter:
    when: not training and not isfinite(factor * given_mean)
    readings:
      formula: {why: The prose subtracts the mean first.}
      folded:
        why: It is the same formula with one factor and one shift, where two infinities meet.
        set: {inferred: slices * factor + (offset - given_mean * factor)}
  product-overflows:
    when: not training and anywhere(isfinite(mass) and maximum(mass, abs(factor)) > highest(coarsest))
    readings:
      undefined: {why: "A step may overflow, and their order is not given.", undefined: true}
accuracy: {ulps: 0.5, folds_in: true, source: derived from the bounds of the formula's steps}
examples:
  - given: {x: [[1, 10], [3, 30]], scale: [2, 1], B: [0, 5], input_mean: [1, 20], input_var: [1, 22], epsilon: 3}
    expect: {y: [[0, 3], [2, 7]]}
    reject: {y: [[-1, 3.001], [4, 6]]}
  - given: {x: [1, 3], scale: [2], B: [0], input_mean: [10], input_var: [5], epsilon: 3, momentum: 0.75, training_mode: 1}
    expect: {y: [-1, 1], running_mean: [8], running_var: [4]}
    reject: {y: [-6.364, 2], running_mean: [4], running_var: [4.25]}
  - version: 9
    given: {x: [1, 3], scale: [2], B: [0], input_mean: [10], input_var: [5], epsilon: 3, momentum: 0.75}
    expect: {y: [-1, 1], running_var: [4.25], saved_mean: [2], saved_var: [1]}
