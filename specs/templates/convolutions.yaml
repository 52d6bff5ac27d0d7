# `x` has `group * C` channels, and `W` makes `group * M`.
extends: [windows, widened]
families:
  geometry:
    choices:
      groups:
        default: {}
        group1: {group: 1}
        group2: {group: 2}
        depthwise: {group: 3, C: 1, M: 1}
        depthwise-doubled: {group: 3, C: 1, M: 2}
      kernel_shape: {default: null, kernel-shape: kernel}
      bias: [false, true]
      batch: [1, 2]
      data: &data
        # Terms of both signs cancel to less than what bfloat16 may round away.
        fractions: {x_data: positive if T == bfloat16 else mixed, W_data: x_data}
        exact: {x_data: whole, W_data: exact}
      weights: [constant, fed]
    define: {C: 2, M: 3, count: group if present(group) else 1}
    inputs:
      x: {shape: [batch, count * C, size], pattern: x_data}
      W: {shape: [count * M, C, kernel], along: [1, 2 + spatial], pattern: W_data, form: weights}
      B: {shape: [count * M], pattern: x_data, form: weights, when: bias}
  shortcuts:
    why: >
      Where the kernel is one element, or spans an axis, a convolution is nearly a matrix product. Kernels take that
      shortcut, which a pad, a stride, a dilation or a second channel rules out.
    opsets: [18]
    strength: 3
    choices:
      T: [float32]
      window:
        pointwise-1d: {size: [7], kernel: [1]}
        pointwise: {size: [5, 7], kernel: [1, 1]}
        pointwise-3d: {size: [3, 4, 5], kernel: [1, 1, 1]}
        whole-rows: {size: [7, 4], kernel: [3, 4]}
        whole-columns: {size: [4, 7], kernel: [4, 1]}
        whole-image: {size: [3, 4], kernel: [3, 4]}
      departure:
        default: {}
        pads-begin: {pads: [ones, 0 * ones]}
        pads-end: {pads: [0 * ones, ones]}
        first-strided: {strides: "where(position(size) == 0, 2, 1)"}
        last-strided: {strides: "where(position(size) == count(size) - 1, 2, 1)"}
        dilated: {dilations: "where(kernel < size, 2, 1)"}
        same-lower: {auto_pad: "'SAME_LOWER'"}
      groups:
        one-channel: {C: 1, M: 3}
        dense: {C: 3, M: 2}
        depthwise: {group: 8, C: 1, M: 1}
      weights: [constant, fed]
    define: {ones: 0 * size + 1, count: group if present(group) else 1}
    inputs:
      x: {shape: [2, count * C, size], pattern: whole}
      W: {shape: [count * M, C, kernel], pattern: whole, form: weights}
      B: {shape: [count * M], pattern: whole, form: weights}
  same-padding:
    opsets: [18, newest]
    crossed: [version]
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [1, 2, size], pattern: whole}
      W: {shape: [3, 2, kernel], along: [1, 2, 3], pattern: exact, form: constant}
  channels:
    why: Kernels take channels in blocks as wide as a vector, and have their own paths for 1x1, 3x3 and depthwise.
    opsets: [18, newest]
    crossed: [version]
    main_dtypes: [float32]
    choices:
      C: [1, 3, 4, 8, 9, 16, 17, 32]
      M: [1, 7, 8, 9, 16, 17, 33]
      groups:
        default: {}
        group2: {group: 2, inner: C, outer: 2 * M}
        depthwise: {group: C, inner: 1, outer: C}
      window:
        pointwise: {kernel: [1, 1]}
        pointwise-strided: {kernel: [1, 1], strides: [2, 2]}
        3x3-padded: {kernel: [3, 3], pads: [1, 1, 1, 1]}
        3x3-strided: {kernel: [3, 3], pads: [0, 0, 1, 1], strides: [2, 2]}
        3x3-dilated: {kernel: [3, 3], pads: [2, 2, 2, 2], dilations: [2, 2]}
        1x5: {kernel: [1, 5], pads: [0, 2, 0, 2]}
      bias: [false, true]
      data: *data
      weights: [constant, fed]
    define: {inner: C, outer: M}
    require: [version >= 22 or T == float32, T != bfloat16 or W_data != exact or M > 1]
    inputs:
      x: {shape: [1, inner * (group if present(group) else 1), 5, 9], pattern: x_data}
      W: {shape: [outer, inner, kernel], along: [1, 2, 3], pattern: W_data, form: weights}
      B: {shape: [outer], pattern: x_data, form: weights, when: bias}
  long-sums:
    why: A narrow accumulator, narrow operands or a lost block of terms shows in a long contraction.
    opsets: [newest]
    main_dtypes: [float32, float16]
    choices:
      window:
        3x3: {size: [8, 8], kernel: [3, 3], C: terms // 9}
        pointwise: {size: [5, 7], kernel: [1, 1], C: terms}
        1d: {size: [39], kernel: [5], C: terms // 5}
      data:
        mixed: {x_data: mixed, W_data: mixed}
        positive: {x_data: positive, W_data: positive, terms: 4176}
        sparse: {x_data: mixed, W_data: sparse}
        exact: {x_data: whole, W_data: exact}
      bias: [false, true]
      weights: [constant, fed]
    define: {terms: 1152}
    require: [T != bfloat16 or W_data != mixed]
    inputs:
      x: {shape: [1, C, size], pattern: x_data}
      W: {shape: [9, C, kernel], along: [1, 2 + position(kernel)], pattern: W_data, form: weights}
      B: {shape: [9], pattern: x_data, form: weights, when: bias}
  large:
    why: A large image is split among threads.
    opsets: [newest]
    choices:
      T: [float32, float16]
      groups: {default: {inner: 3, outer: 5}, depthwise: {group: 3, inner: 1, outer: 3}}
      weights: [constant, fed]
    define: {pads: [1, 1, 1, 1]}
    inputs:
      x: {shape: [2, 3, 35, 67]}
      W: {shape: [outer, inner, 3, 3], form: weights}
  special-values:
    why: A NaN or an infinity must reach the windows that hold it, and no others.
    opsets: [18, newest]
    crossed: [version]
    choices:
      special: [with_nan, with_inf]
      groups: {default: {inner: 4}, group2: {group: 2, inner: 2}, depthwise: {group: 4, inner: 1}}
      pads: {default: null, pads1: [1, 1, 1, 1]}
      weights: [constant, fed]
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [2, 4, 7, 9], pattern: special}
      W: {shape: [4, inner, 3, 3], form: weights}
  empty:
    why: A batch of no images gives an empty result of the right shape.
    choices:
      T: [float32, float16]
      rank: {1d: {size: [5]}, 2d: {size: [5, 4]}, 3d: {size: [5, 4, 3]}}
      bias: [false, true]
    inputs:
      x: {shape: [0, 2, size]}
      W: {shape: [3, 2, 0 * size + 2], form: constant}
      B: {shape: [3], form: constant, when: bias}
  dynamic:
    why: A compiled program must not remember the sizes, the padding or the weights of an earlier run.
    choices:
      T: [float32, float16]
      changing:
        batch: {batch: 1 + (run + 1) % 3}
        image: {size: [5 + 3 * run, 9 - run]}
        only-values: {}
      padding: {default: {}, pads1: {pads: [1, 1, 1, 1]}, same-upper: {auto_pad: "'SAME_UPPER'"}}
      strides: {default: null, strides2: [2, 2]}
      weights: [constant, fed]
    define: {runs: 3, batch: 1, size: [5, 7]}
    inputs:
      x: {shape: [batch, 2, size]}
      W: {shape: [3, 2, 3, 3], form: weights}
  then-activation:
    why: Optimisers fuse an activation into the convolution before it.
    opsets: [13, newest]
    choices:
      T: [float32, float16]
      next: [Relu, Sigmoid, Tanh, LeakyRelu, HardSigmoid]
      M: [3, 16]
      bias: [false, true]
    inputs:
      x: {shape: [1, 8, 5, 7]}
      W: {shape: [M, 8, 3, 3], fill: value / 8, form: constant}
      B: {shape: [M], form: constant, when: bias}
    after: [{op: next}]
  then-arithmetic:
    why: Optimisers fold a constant into the weights or the bias, which is right only if it goes by channel.
    opsets: [13, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16]
      next: [Add, Mul]
      operand_shape: {by-channel: [4, 1, 1], by-row: [4], by-scalar: [], by-image: [1, 4, 4, 4]}
      bias: [false, true]
      other: [constant, fed]
    inputs:
      x: {shape: [1, 3, 6, 6]}
      W: {shape: [4, 3, 3, 3], form: constant}
      B: {shape: [4], form: constant, when: bias}
    after: [{op: next, inputs: {b: {shape: operand_shape, form: other}}}]
  widened: &narrow
    other_inputs: null
    inputs:
      x: {shape: [1, 3, 7, 9], pattern: positive}
      W: {shape: [5, 3, 3, 3], pattern: positive, form: constant}
  between-casts: *narrow
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      sizes:
        small: {}
        channels259: {C: 259}
        filters259: {M: 259}
        whole-blocks: {C: 32, M: 64}
        ragged-blocks: {C: 35, M: 19}
        long-rows: {spare: [1, 262]}
        long-columns: {spare: [262, 1]}
        signal: {spare: [1030], C: 9}
        volume: {spare: [1, 2, 17], C: 9, M: 9}
      groups:
        default: {}
        group2: {group: 2}
        depthwise: {group: "maximum(C, M)", inner: 1, outer: 1}
      width: [1, 3, 7]
      strides: {default: null, strides2: 2 * ones}
      dilations: {default: null, dilations2: 2 * ones}
      padding:
        default: {}
        pads-even: {pads: [margin, margin]}
        pads-uneven: {pads: [position(spare) % 2, 2 - position(spare) % 2 * 2]}
        same-lower: {auto_pad: "'SAME_LOWER'"}
      bias: [false, true]
      batch: [1, 3]
      weights: [constant, fed]
    define:
      C: 3
      M: 2
      spare: [2, 3]
      ones: 0 * spare + 1
      inner: C
      outer: M
      count: group if present(group) else 1
      kernel: where(position(spare) < count(spare) - 2, minimum(width, 2), width)
      margin: maximum(kernel // 2, 1)
      size: (kernel - 1) * (dilations if present(dilations) else 1) + 1 + spare
    require:
      - width < 7 or C * M < 100 and count(spare) < 3
      - absent(auto_pad) or absent(dilations)  # `geometry` has these, which some runtimes refuse
    inputs:
      x: {shape: [batch, count * inner, size]}
      W: {shape: [count * outer, inner, kernel], form: weights}
      B: {shape: [count * outer], form: weights, when: bias}
