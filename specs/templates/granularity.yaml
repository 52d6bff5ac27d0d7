# One scale and zero point for the whole of `x`, for each place along an axis, or for each block along an axis.
# `scale_at` and `zero` broadcast to the shape of x.
attributes:
  axis: {type: int, default: 1, since: 13}
  block_size: {type: int, default: 0, since: 21}
requires:
  the zero point has the shape of the scale: >
    absent(zero_point) or (prod(shape(zero_point))[0] == 1 if per_tensor
    else rank(zero_point) == rank(scale) and not anywhere(shape(zero_point) != shape(scale)))
  the axis is one of those of x: per_tensor or present(axis) and -rank(x) <= axis < rank(x)
  there is a scale for each place along the axis, or for each block: >
    per_tensor or rank(scale) == count(scale_shape) and not anywhere(shape(scale) != scale_shape)
shapes: {y: shape(x)}
meaning:
  # ONNX's node cases, and many models, write a scalar as a list of one.
  per_tensor: rank(scale) <= 1 and prod(shape(scale))[0] == 1
  blocked: not per_tensor and present(block_size) and block_size > 0
  along: axis % rank(x)
  length: shape(x)[along]
  scale_shape: "[*shape(x)[:along], -(-length // block_size), *shape(x)[along + 1:]] if blocked else [length]"
  lined_up: "[] if per_tensor else [length, *broadcast(1, [rank(x) - along - 1])]"
  blocks: range(length) // block_size
  scale_at: take(scale, blocks, along) if blocked else reshape(scale, lined_up)
  zero: 0 if absent(zero_point) else take(zero_point, blocks, along) if blocked else reshape(zero_point, lined_up)
corners:
  blocks-with-one-scale:
    since: 21
    when: per_tensor and block_size > 0 and not (rank(x) == rank(scale) == 1 and shape(x)[0] <= block_size)
    may_refuse: true
    readings:
      per-tensor: {why: "The scale's shape says per tensor, but blocks need a scale of the rank of x."}
  scalar-beside-a-list:
    when: present(zero_point) and rank(zero_point) != rank(scale)
    may_refuse: true
    readings:
      per-tensor: {why: "The two must have one shape, but one of ONNX's node cases has a scalar beside a list of one."}
# An op that extends this says how the elements of the inputs are made.
families:
  granularity:
    why: The scale of another place or block gives a wrong value, and a square shape hides a wrong axis.
    choices:
      layout:
        per-tensor: {shape: [3, 5, 7]}
        list-of-one: {shape: [3, 5], groups: [1]}
        ignored-axis: {shape: [3, 5, 7], axis: 2, block_size: none}
        second-axis: {shape: [2, 3, 5, 3], groups: [3]}
        axis0: {shape: [5, 7], axis: 0, groups: [5]}
        axis1: {shape: [5, 5, 5], axis: 1, groups: [5], block_size: none}
        axis2: {shape: [2, 3, 7, 5], axis: 2, groups: [7]}
        last-axis: {shape: [9, 9], axis: -1, groups: [9]}
        axis-3: {shape: [3, 3, 3], axis: -3, groups: [3]}
        vector: {shape: [19], axis: 0, groups: [19]}
        blocks-of-2: {shape: [3, 6, 5], block_size: 2, groups: [3, 3, 5]}
        blocks-of-1: {shape: [5, 5], axis: 1, block_size: 1, groups: [5, 5]}
        blocks-first: {shape: [7, 7], axis: 0, block_size: 3, groups: [3, 7]}
        blocks-last: {shape: [3, 67], axis: -1, block_size: 32, groups: [3, 3]}
        blocks-uneven: {shape: [3, 9, 3], axis: -2, block_size: 4, groups: [3, 3, 3]}
        one-block: {shape: [3, 5], axis: 1, block_size: 8, groups: [3, 1]}
        blocked-vector: {shape: [11], axis: 0, block_size: 5, groups: [3]}
      zeros: {no-zero-point: false, zero-point: true}
      scales: {fractions: 0, powers-of-two: 1, negative: 2}
      parameters: [constant, fed]
    define: {groups: [], none: 0 if version >= 21 else absent_, absent_: null}
    require: [version >= 13 or not any(groups > 1)]
    inputs:
      x: {shape: shape}
      scale: &scale
        role: scale
        shape: groups
        form: parameters
        fill: >
          2**cast(3 * value % 4, int8) / (1 if isinteger(T2) else 8) if scales == 1 or T2 == float8_e8m0fnu
          else (-value if scales == 2 else value) * (1 if isinteger(T2) else 0.3)
      zero_point: &zero_point {shape: groups, form: parameters, when: zeros}
  sizes:
    why: Kernels work in whole vectors, split a large tensor among threads, and must not remember an earlier run.
    opsets: [13, 21, 25]
    choices:
      layout:
        rank0: {shape: [], runs: 5}
        empty: {shape: [0, 3]}
        empty-per-axis: {shape: [2, 3, 0], groups: [3]}
        empty-blocks: {shape: [0, 5], block_size: 2, groups: [0, 3]}
        len1: {shape: [1], runs: 5}
        len2: {shape: [2], runs: 3}
        len33: {shape: [33]}
        len16387: {shape: [16387]}
        channels: {shape: [2, 5, 1031], groups: [5]}
        columns: {shape: [131, 67], axis: 1, groups: [67]}
        blocked-rows: {shape: [67, 131], axis: 1, block_size: 16, groups: [67, 9]}
        blocked-columns: {shape: [67, 131], axis: 0, block_size: 16, groups: [5, 131]}
        dynamic: {shape: [1 + 2 * run, 3, 9 - 4 * run], groups: [3], runs: 3}
        weights: {shape: [5, 7], groups: [7], x_form: constant}
      zeros: {no-zero-point: false, zero-point: true}
      parameters: [constant, fed]
    define: {groups: [], scales: 0, runs: 1, x_form: fed}
    require: [x_form == fed or parameters == fed]
    inputs:
      x: {shape: shape, form: x_form}
      scale: *scale
      zero_point: *zero_point
