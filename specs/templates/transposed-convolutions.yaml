# `x` has `group * C` channels, and `W` makes `group * M`.
families:
  geometry:
    why: Each attribute changes where a window lands or what is cropped, and code for one often forgets another.
    main_dtypes: [float32]
    crossed: [rank]
    choices:
      rank: {1d: {spatial: [0]}, 2d: {spatial: [0, 1]}, 3d: {spatial: [0, 1, 2]}}
      size: {unequal: 5 - spatial, square: 3 * ones, one-element: ones}
      kernel: {kernel1: ones, kernel2: 2 * ones, kernel3: 3 * ones, kernel-unequal: 4 - spatial}
      strides: {default: null, strides1: ones, strides2: 2 * ones, strides-unequal: 3 - spatial}
      dilations: {default: null, dilations1: ones, dilations2: 2 * ones, dilations-unequal: 2 - spatial % 2}
      padding:
        default: {}
        pads0: {begin: 0 * ones, end: 0 * ones}
        pads1: {begin: ones, end: ones}
        pads-begin: {begin: ones, end: 0 * ones}
        pads-unequal: {begin: spatial % 2, end: 2 - spatial}
        notset: {auto_pad: "'NOTSET'", begin: 0 * ones, end: ones}
        valid: {auto_pad: "'VALID'"}
        same-upper: {auto_pad: "'SAME_UPPER'", same: true}
        same-lower: {auto_pad: "'SAME_LOWER'", same: true}
      output_padding: {default: null, extra0: 0 * ones, extra: step - 1}
      groups:
        default: {}
        group1: {group: 1}
        group2: {group: 2}
        depthwise: {group: 3, C: 1, M: 1}
      kernel_shape: {default: null, kernel-shape: kernel}
      bias: [false, true]
      batch: [1, 2]
      data: &data
        # Terms of both signs cancel to less than what bfloat16 may round away.
        fractions: {x_data: positive if T == bfloat16 else mixed, W_data: x_data}
        exact: {x_data: whole, W_data: whole}
      weights: [constant, fed]
    define:
      ones: 0 * spatial + 1
      step: strides if present(strides) else ones
      extent: (kernel - 1) * (dilations if present(dilations) else 1) + 1
      same: false
      pads: both_ends if present(begin) else begin
      both_ends: [begin, end]
      C: 2
      M: 3
      count: group if present(group) else 1
    require:
      - absent(begin) or step * (size - 1) + extent > begin + end + 1
      - size > 1 or extent == kernel  # so that the pads leave a tap
      # `same-size` has the others.
      - not same or extent >= step
      - not same or absent(output_padding) or output_padding == 0
    inputs:
      x: {shape: [batch, count * C, size], pattern: x_data}
      W: {shape: [count * C, M, kernel], pattern: W_data, form: weights}
      B: {shape: [count * M], pattern: x_data, form: weights, when: bias}
  output-shape:
    why: With output_shape the pads are worked out, and auto_pad says which end gets the odd one.
    crossed: [version]
    choices:
      T: [float32]
      padding:
        default: {}
        ignored-pads: {pads: [1, 0, 0, 1]}
        same-upper: {auto_pad: "'SAME_UPPER'"}
        same-lower: {auto_pad: "'SAME_LOWER'"}
      cropped: {nothing: [0, 0], odd: [1, 3], even: [2, 2], one-more: [-1, 0]}
      output_padding: {default: null, extra: [1, 1]}
      dilation: [1, 2]
      groups: {default: {count: 1}, group2: {group: 2, count: 2}}
    define:
      strides: [2, 3]
      dilations: [dilation, dilation]
      size: [3, 4]
      output_shape: strides * (size - 1) + 2 * dilation + 1 + (1 if present(output_padding) else 0) - cropped
    require: [absent(output_padding) or cropped >= 0]
    inputs:
      x: {shape: [1, 2, size], pattern: whole}
      W: {shape: [2, 2 // count, 3, 3], pattern: whole, form: constant}
      B: {shape: [2], form: constant}
  same-size:
    why: >
      Under auto_pad the prose makes the size the input's times the stride. ONNX's shape inference differs for a short
      kernel and with output_padding, so the sizes are dynamic, and the model declares neither.
    opsets: [11, newest]
    crossed: [auto_pad, width]
    choices:
      T: [float32]
      auto_pad: [SAME_UPPER, SAME_LOWER]
      width: [1, 2, 3, 4]
      stride: [2, 3]
      output_padding: {default: null, extra: [1, 1]}
    define: {runs: 2, strides: [stride, stride]}
    inputs:
      x: {shape: [1, 2, 3 + run, 5 - run], pattern: whole}
      W: {shape: [2, 3, width, width], pattern: whole, form: constant}
  channels:
    why: Kernels take channels in blocks as wide as a vector, and have their own paths for common windows.
    opsets: [18, newest]
    crossed: [version]
    main_dtypes: [float32]
    choices:
      T: [float32, float16]
      C: [1, 8, 17, 32]
      M: [1, 9, 16]
      groups:
        default: {}
        group2: {group: 2, inner: 2 * C}
        depthwise: {group: C, outer: 1}
      window:
        pointwise: {kernel: [1, 1]}
        2x2-strided: {kernel: [2, 2], strides: [2, 2]}
        4x4-strided: {kernel: [4, 4], strides: [2, 2], pads: [1, 1, 1, 1]}
        3x3-strided: {kernel: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1], output_padding: [1, 1]}
        1d: {kernel: [16], strides: [8], pads: [4, 4], size: [7]}
      bias: [false, true]
      weights: [constant, fed]
    define: {inner: C, outer: M, size: [3, 5]}
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [1, inner, size]}
      W: {shape: [inner, outer, kernel], form: weights}
      B: {shape: [outer * (group if present(group) else 1)], form: weights, when: bias}
  long-sums:
    why: A narrow accumulator, narrow operands or a lost block of terms shows in a long contraction.
    opsets: [newest]
    main_dtypes: [float32, float16]
    choices:
      window: {3x3: {kernel: [3, 3], C: 131}, pointwise: {kernel: [1, 1], C: 1153}}
      data:
        mixed: {x_data: mixed, W_data: mixed}
        positive: {x_data: positive, W_data: positive}
        exact: {x_data: whole, W_data: exact}
      weights: [constant, fed]
    require: [T != bfloat16 or W_data != mixed]
    inputs:
      x: {shape: [1, C, 4, 5], pattern: x_data}
      W: {shape: [C, 5, kernel], along: [0, 2, 3], pattern: W_data, form: weights}
  large:
    why: A large image is split among threads.
    opsets: [newest]
    choices:
      T: [float32, float16]
      weights: [constant, fed]
    define: {strides: [2, 2], pads: [1, 1, 1, 1]}
    inputs:
      x: {shape: [2, 3, 19, 35]}
      W: {shape: [3, 4, 4, 4], form: weights}
  special-values:
    why: A NaN or an infinity must reach its window, and nothing else.
    opsets: [newest]
    choices:
      T: [ieee-floats]
      special: [with_nan, with_inf]
      groups: {default: null, group2: 2}
    define: {strides: [2, 2], group: groups}
    inputs:
      x: {shape: [2, 4, 4, 5], pattern: special}
      W: {shape: [4, 2, 3, 3], form: constant}
  empty:
    why: A batch of no images gives an empty result of the right shape.
    choices:
      T: [float32]
    inputs:
      x: {shape: [0, 2, 3, 4]}
      W: {shape: [2, 3, 2, 2], form: constant}
  dynamic:
    why: A compiled program must not remember the sizes or the weights of an earlier run.
    choices:
      T: [float32, float16]
      changing: {batch: {batch: 1 + (run + 1) % 3}, image: {size: [2 + 2 * run, 5 - run]}, only-values: {}}
      weights: [constant, fed]
    define: {runs: 3, batch: 1, size: [3, 4], strides: [2, 2]}
    inputs:
      x: {shape: [batch, 2, size]}
      W: {shape: [2, 3, 3, 3], form: weights}
  then-arithmetic:
    why: Optimisers fold a constant into the weights, whose filters lie along their second axis and not the first.
    opsets: [13, newest]
    choices:
      T: [float32]
      next: [Add, Mul]
      operand_shape: {by-channel: [4, 1, 1], by-row: [4], by-scalar: []}
      groups: {default: {count: 1}, group2: {group: 2, count: 2}}
      bias: [false, true]
    inputs:
      x: {shape: [1, 4, 2, 2]}
      W: {shape: [4, 4 // count, 3, 3], form: constant}
      B: {shape: [4], form: constant, when: bias}
    after: [{op: next, inputs: {b: {shape: operand_shape, form: constant}}}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      sizes:
        small: {}
        channels131: {C: 131}
        filters131: {M: 131}
        whole-blocks: {C: 32, M: 16}
        long-rows: {size: [3, 131]}
        signal: {size: [259]}
      groups:
        default: {}
        group2: {group: 2}
        depthwise: {group: "maximum(C, M)", inner: 1, outer: 1}
      width: [2, 3, 5]
      stride: {default: null, strides2: 2, strides3: 3}
      dilations: {default: null, dilations2: 2 * ones}
      pads: {default: null, pads1: [ones, ones], pads-uneven: [position(size) % 2, 2 - position(size) % 2 * 2]}
      output_padding: {default: null, extra: ones}
      bias: [false, true]
      batch: [1, 2]
      weights: [constant, fed]
    define:
      C: 3
      M: 2
      size: [3, 4]
      ones: 0 * size + 1
      strides: stride * ones if present(stride) else stride
      inner: C
      outer: M
      count: group if present(group) else 1
    require: [absent(output_padding) or present(stride), width < 5 or C * M < 100]
    inputs:
      x: {shape: [batch, count * inner, size]}
      W: {shape: [count * inner, outer, width * ones], form: weights}
      B: {shape: [count * outer], form: weights, when: bias}
