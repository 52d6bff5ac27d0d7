# The cases of a pool. An op adds its own attributes to these families.
extends: windows
families:
  geometry:
    choices:
      ceil_mode: [null, 0, 1]
      data: &data {signs: positive if T == bfloat16 else mixed, below-zero: negative}
    define: {kernel_shape: kernel}
    require:
      - same or size + (begin + end if present(begin) else 0) >= extent
      - absent(begin) or begin < extent or size > 4  # so that some window holds an element
      # At most one window to drop, and beside it one that does more than copy an element.
      - absent(ceil_mode) or ceil_mode == 0 or absent(end) or end <= kernel and (size > 2 or begin == 0)
      - absent(ceil_mode) or ceil_mode == 0 or absent(auto_pad) or auto_pad == 'NOTSET'  # `auto-pad-rounding` has these
    inputs:
      x: {shape: [2, 2, size], pattern: data}
  usual-windows:
    why: >
      Many runtimes refuse wide pads and dilated auto_pad, which hides the rest of such a case. These avoid both, and
      meet in threes, with pads that differ at every end of every axis.
    opsets: [18]
    strength: 3
    crossed: [version]
    choices:
      T: [float32]
      rank: {1d: {spatial: [0]}, 2d: {spatial: [0, 1]}, 3d: {spatial: [0, 1, 2]}}
      padding:
        default: {}
        pads-begin: {pads: [1 + spatial % 2, 0 * spatial]}
        pads-end: {pads: [0 * spatial, 2 - spatial % 2]}
        pads-unequal: {pads: [spatial, 2 - spatial]}
        same-upper: {auto_pad: "'SAME_UPPER'"}
        same-lower: {auto_pad: "'SAME_LOWER'"}
      step:
        unit: {}
        strided: {strides: 3 - spatial % 2}
        rounded-up: {strides: 3 - spatial % 2, ceil_mode: 1}
      dilations: {default: null, dilated: 2 - spatial % 2}
    define: {kernel_shape: 4 - spatial % 2 - spatial // 2}
    require: [absent(auto_pad) or absent(dilations) and absent(ceil_mode)]
    inputs:
      x: {shape: [2, 2, 9 - spatial], pattern: negative}
  same-padding:
    opsets: [18, newest]
    crossed: [version]
    define: {kernel_shape: kernel}
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [1, 2, size], pattern: positive}
  last-window:
    why: With ceil_mode the last window may end in the padding or past it, or start past the input.
    opsets: [18, newest]
    crossed: [version, rank]
    choices:
      T: [float32, float64]
      rank: &ranks {1d: {ones: [1]}, 2d: {ones: [1, 1]}, 3d: {ones: [1, 1, 1]}}
      last:
        fits: {length: 7, width: 3, stride: 2, begin: 0, end: 0}
        overhangs: {length: 6, width: 3, stride: 2, begin: 0, end: 0}
        overhangs-padding: {length: 6, width: 3, stride: 2, begin: 1, end: 1}
        overhangs-one-sided: {length: 7, width: 4, stride: 3, begin: 0, end: 1}
        longer-than-input: {length: 2, width: 3, stride: 2, begin: 0, end: 0}
        starts-in-padding: {length: 5, width: 2, stride: 2, begin: 1, end: 1}
        starts-past-input: {length: 4, width: 1, stride: 2, begin: 0, end: 0}
    define: {ceil_mode: 1, kernel_shape: width * ones, strides: stride * ones, pads: [begin * ones, end * ones]}
    inputs:
      x: {shape: [1, 2, length * ones], pattern: negative}
  auto-pad-rounding:
    why: >
      Under auto_pad the prose gives ceil_mode no effect. ONNX's shape inference gives it one, so the sizes are dynamic,
      and the model declares neither.
    choices:
      T: [float32]
      auto_pad: [VALID, SAME_UPPER, SAME_LOWER]
      width: [1, 2, 3]
      stride: [2, 3]
    define: {runs: 3, ceil_mode: 1, kernel_shape: [width, width], strides: [stride, stride]}
    require: [auto_pad == 'VALID' or width >= stride]
    inputs:
      x: {shape: [1, 2, 5 + 4 * run, 14 - 4 * run], pattern: positive}
  channels:
    why: Kernels take channels or columns in blocks as wide as a vector, and have their own paths for common windows.
    opsets: [18, newest]
    crossed: [version]
    main_dtypes: [float32]
    choices:
      C: [1, 8, 17, 32]
      window:
        2x2-strided: {kernel_shape: [2, 2], strides: [2, 2]}
        3x3-padded: {kernel_shape: [3, 3], pads: [1, 1, 1, 1]}
        3x3-strided: {kernel_shape: [3, 3], pads: [1, 1, 1, 1], strides: [2, 2]}
        3x3-rounded-up: {kernel_shape: [3, 3], pads: [1, 1, 1, 1], strides: [2, 2], ceil_mode: 1}
        3x3-dilated: {kernel_shape: [3, 3], pads: [2, 2, 2, 2], dilations: [2, 2]}
        whole-image: {kernel_shape: [6, 19]}
        whole-image-padded: {kernel_shape: [6, 19], pads: [0, 0, 1, 1]}
      data: *data
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [1, C, 6, 19], pattern: data}
  large:
    why: A large image is split among threads, and a large window shows a narrow accumulator.
    opsets: [newest]
    choices:
      T: [float32, float16]
      window:
        3x3: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1]}
        33x35: {kernel_shape: [33, 35], strides: [2, 32]}
    inputs:
      x: {shape: [2, 5, 35, 67], pattern: positive}
  special-values:
    why: A NaN or an infinity must reach the windows that hold it, and no others.
    opsets: [18, newest]
    crossed: [version]
    choices:
      T: [floats]
      special: [with_nan, with_inf]
      pads: {default: null, pads1: [1, 1, 1, 1]}
      C: [3, 8]
    define: {kernel_shape: [3, 2]}
    require: [version >= 22 or T == float32]
    inputs:
      x: {shape: [1, C, 5, 9], pattern: special}
  empty:
    why: A batch of no images gives an empty result of the right shape.
    choices:
      T: [float32]
      rank: *ranks
    define: {kernel_shape: 2 * ones}
    inputs:
      x: {shape: [0, 2, 4 * ones]}
  dynamic:
    why: A compiled program must not remember the sizes or the padding of an earlier run.
    choices:
      T: [float32, float16]
      changing: {batch: {batch: 1 + (run + 1) % 3}, image: {size: [5 + 3 * run, 9 - run]}}
      padding: {default: {}, pads1: {pads: [1, 1, 1, 1]}, same-upper: {auto_pad: "'SAME_UPPER'"}}
    define: {runs: 3, batch: 1, size: [5, 7], kernel_shape: [3, 3], strides: [2, 2]}
    inputs:
      x: {shape: [batch, 2, size], pattern: positive}
  beside-activation:
    why: Optimisers move an activation across a pool, or fuse the two.
    opsets: [13, newest]
    choices:
      T: [float32, float16]
      previous: [Relu, Neg]
      next: [LeakyRelu, Abs]
    define: {kernel_shape: [2, 3], pads: [1, 1, 0, 1]}
    inputs:
      x: {shape: [1, 8, 5, 7]}
    before: [{op: previous}]
    after: [{op: next}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      sizes:
        small: {}
        channels67: {C: 67}
        channels32: {C: 32}
        long-rows: {spare: [1, 261]}
        signal: {spare: [1031]}
        volume: {spare: [1, 2, 17], C: 9}
      width: [2, 3, 7]
      strides: {default: null, strides2: 2 * ones}
      dilations: {default: null, dilations2: 2 * ones}
      pads: {default: null, pads1: [ones, ones], pads-uneven: [position(spare) % 2, 1 - position(spare) % 2]}
      ceil_mode: [null, 1]
      batch: [1, 2]
    define:
      C: 2
      spare: [2, 3]
      ones: 0 * spare + 1
      kernel_shape: width * ones
      size: (width - 1) * (dilations if present(dilations) else 1) + 1 + spare
    require: [width < 7 or count(spare) < 3]
    inputs:
      x: {shape: [batch, C, size], fill: value - 0.5}
