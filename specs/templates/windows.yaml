# The geometry of a window that slides over 1, 2 or 3 spatial axes. An op that extends this adds the inputs.
families:
  geometry:
    why: Each attribute of a window changes where it starts and ends, and code for one often forgets another.
    main_dtypes: [float32]
    crossed: [rank]
    choices:
      rank: {1d: {spatial: [0]}, 2d: {spatial: [0, 1]}, 3d: {spatial: [0, 1, 2]}}
      size:
        unequal: 11 - 2 * spatial
        square: 8 * ones
        one-window: extent
        overhang: maximum(extent - 1, 1)
      kernel: {kernel1: ones, kernel2: 2 * ones, kernel3: 3 * ones, kernel-unequal: 4 - spatial}
      strides: {default: null, strides1: ones, strides2: 2 * ones, strides-unequal: 3 - spatial}
      dilations: {default: null, dilations1: ones, dilations2: 2 * ones, dilations-unequal: 1 + (spatial + 1) % 3}
      padding:
        default: {}
        pads0: {begin: 0 * ones, end: 0 * ones}
        pads1: {begin: ones, end: ones}
        pads-begin: {begin: ones, end: 0 * ones}
        pads-end: {begin: 0 * ones, end: ones}
        pads-unequal: {begin: 2 - spatial, end: (spatial + 1) % 3}
        pads-wide: {begin: kernel, end: kernel + 1}
        notset: {auto_pad: "'NOTSET'", begin: ones, end: 2 * ones}
        valid: {auto_pad: "'VALID'"}
        same-upper: {auto_pad: "'SAME_UPPER'", same: true}
        same-lower: {auto_pad: "'SAME_LOWER'", same: true}
    define:
      ones: 0 * spatial + 1
      extent: (kernel - 1) * (dilations if present(dilations) else 1) + 1
      same: false
      pads: both_ends if present(begin) else begin
      both_ends: [begin, end]
    require:
      - same or size + (begin + end if present(begin) else 0) >= extent
  same-padding:
    why: The padding that `auto_pad` asks for depends on the size, the kernel and the stride together.
    opsets: [newest]
    strength: 3
    main_dtypes: [float32]
    choices:
      auto_pad: [SAME_UPPER, SAME_LOWER]
      length: [1, 5, 6, 7]
      width: [1, 2, 3, 4]
      stride: [1, 2, 3]
    define:
      size: [length, length + 1]
      kernel: [width, width]
      strides: [stride, stride]
