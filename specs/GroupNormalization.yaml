# yaml-language-server: $schema=spec.schema.json
format: 2
op: GroupNormalization
extends: [standardization, channel-normalizations]
rule: Each group of channels of each instance is brought to mean 0 and variance 1, then scaled and shifted.
source: https://onnx.ai/onnx/operators/onnx__GroupNormalization.html
signatures:
  18: {T: [floats]}
  21: {T: [floats], U: [floats]}
inputs: {x: T, scale: T, bias: T}
attributes:
  epsilon: {type: float, default: 1e-5}
  num_groups: {type: int, required: true}
  stash_type: {type: dtype, of: U, default: float32, since: 21}
outputs: {y: T}
requires:
  the channels divide into the groups: rank(x) >= 2 and num_groups > 0 and shape(x)[1] % num_groups == 0
  scale and bias have one element for each channel, or in version 18 for each group: >
    rank(scale) == rank(bias) == 1 and count(scale) == count(bias) == (shape(x)[1] if version >= 21 else num_groups)
shapes: {y: shape(x)}
meaning:
  # "the mean and variance are computed per instance per group of channels"
  by_group: "[num_groups, shape(x)[1] // num_groups, prod(shape(x)[2:])[0]]"
  flat: "[num_groups, by_group[1] * by_group[2]]"
  slices: reshape(x, [shape(x)[0], *flat])
  gain: reshape(broadcast(reshape(scale, [num_groups, count(scale) // num_groups, 1]), by_group), flat)
  offset: reshape(broadcast(reshape(bias, [num_groups, count(bias) // num_groups, 1]), by_group), flat)
  stash: U if version >= 21 else T
  coarsest: T
  y: reshape(standardized, shape(x))
accuracy: {unit: "reshape(error, shape(x))", ulps: 1, source: derived from the bounds of the formula's steps}
corners:
  deprecated:
    until: 18
    when: true
    may_refuse: true
    readings:
      as-written: {why: "ONNX has deprecated this version, and its checker refuses a model that has it."}
wrong_body:
  GroupNormalization/*/changing/*/empty: It reshapes to [0, 0, -1], which an empty batch leaves undetermined.
no_effect:
  stash_type: It sets only the bound. The ideal result is the same in every type.
families:
  layouts:
    choices:
      grouping: {one-group: 1, two-groups: 2, three-groups: 3, each-channel: channels}
      stash_type: {default: null, stash-type: U}
    define:
      num_groups: grouping
      parameters: &parameters "[channels if version >= 21 else num_groups]"
    require:
      - absent(epsilon) or epsilon > 0 or data == mixed
      - channels % grouping == 0
      - &usual_stash version < 21 or U == float32
  values: &two_groups
    choices: {U: [float32]}
    define: {num_groups: 2, parameters: *parameters}
  widths: *two_groups
  changing: *two_groups
  followed: *two_groups
  widened: *two_groups
  between-casts: *two_groups
  no-places:
    why: A matrix has channels and no places.
    choices:
      T: [float32, float16]
      num_groups: [1, 2]
    define: {channels: 12, parameters: *parameters}
    require: [*usual_stash]
    inputs: {x: {shape: [3, channels]}}
    other_inputs: {shape: parameters, form: constant}
  stashed:
    why: The statistics need the precision of `stash_type`, which a common offset shows.
    opsets: [21]
    crossed: [T, U]
    choices:
      data: {default: {common: 0}, offset: {common: 64 if bits(T) == 16 else 30000}}
    define: {num_groups: 2, stash_type: U}
    require: [common == 0 or bits(U) > 16]
    inputs: {x: {shape: [3, 4, 2], fill: common + value + 4 * place}}
    other_inputs: {role: scale, shape: [4], form: constant}
  at-scale:
    choices:
      U: [float32]
      num_groups: [1, 3, 32]
    require: [channels % num_groups == 0]
examples:
  - given: {x: [[[1], [3], [10], [30]]], scale: [1, 2, 3, 4], bias: [0, 0, 0, 1], num_groups: 2, epsilon: 0}
    expect: {y: [[[-1], [2], [-3], [5]]]}
    reject: {y: [[[-0.7071], [1], [-2], [3]]]}
  - version: 18
    given: {x: [[[1], [3], [10], [30]]], scale: [1, 2], bias: [0, 1], num_groups: 2, epsilon: 0}
    expect: {y: [[[-1], [1], [-1], [3]]]}
