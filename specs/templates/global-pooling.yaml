# One window that holds a whole channel. Its elements are `members`, and the meaning defines the result, `pooled`.
lowest_opset: 7
inputs: {x: T}
outputs: {y: T}
requires:
  x has a batch and channels: rank(x) >= 2
shapes: {y: result_shape}
meaning:
  result_shape: "[*shape(x)[:2], *broadcast(1, [rank(x) - 2])]"
  members: reshape(x, [*result_shape, prod(shape(x)[2:])[0]])
  inside: broadcast(true, shape(members)[-1:])
  y: pooled
corners:
  no-spatial-axis:
    when: rank(x) == 2
    may_refuse: true
    readings:
      copy: {why: "The prose has the axes D1 to Dn, and does not say whether n may be 0."}
  nothing-to-pool:
    when: count(members) == 0
    may_refuse: true
    readings:
      undefined: {why: "The prose goes by the windowed op, whose kernel cannot be empty.", undefined: true}
families:
  shapes:
    why: Kernels take channels or a channel's elements in blocks as wide as a vector.
    main_dtypes: [float32]
    choices:
      image:
        one-element: [1, 1]
        1d: [13]
        square: [7, 7]
        unequal: [3, 11]
        column: [9, 1]
        3d: [2, 5, 3]
        4d: [2, 3, 2, 3]
      C: [1, 3, 8, 17, 32]
      batch: [1, 3]
      data: {signs: positive if T == bfloat16 else mixed, below-zero: negative}
    inputs:
      x: {shape: [batch, C, image], pattern: data}
  every-dtype:
    why: Each version has its own kernels.
    crossed: [version, T]
    inputs:
      x: {shape: [2, 5, 4, 6], pattern: positive}
  long-channels:
    why: A narrow accumulator or a lost block of elements shows in a large image.
    opsets: [newest]
    main_dtypes: [float32, float16]
    choices:
      image: {1d: [4099], 2d: [56, 56], 3d: [9, 11, 13]}
      data: {one-sign: positive, few: sparse, whole-numbers: exact}
    require: [bits(T) > 16 or data == positive]  # in 16 bits, a mean near 0 is lost in its bound
    inputs:
      x: {shape: [2, 3, image], along: [2 + position(image)], pattern: data}
  special-values:
    why: A NaN or an infinity must reach its channel, and no other.
    opsets: [18, newest]
    crossed: [version]
    choices:
      T: [ieee-floats]
      special: [with_nan, with_inf]
      C: [3, 16]
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [2, C, 5, 7], pattern: special}
  empty:
    why: A batch of no images gives an empty result of the right shape.
    choices:
      T: [float32, float16]
    inputs:
      x: {shape: [0, 2, 3, 4]}
  dynamic:
    why: A compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      changing: {batch: {batch: 1 + (run + 1) % 3}, image: {image: [5 + 3 * run, 9 - run]}}
    define: {runs: 3, batch: 1, image: [5, 7]}
    inputs:
      x: {shape: [batch, 8, image], pattern: positive}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    choices:
      T: [float32]
      layout:
        channels259: {shape: [259, 3, 5]}
        channels1024: {shape: [1024, 2, 2]}
        channels-and-places: {shape: [19, 17, 19]}
        whole-blocks: {shape: [16, 32, 32]}
      batch: [1, 3]
    inputs:
      x: {shape: [batch, shape], fill: value - 0.5}
