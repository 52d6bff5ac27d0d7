# The cases of Resize from version 11, which needs `roi` and `scales` even where they are empty.
families:
  shrunk:
    why: Version 10 also takes scales under 1.
    opsets: [10]
    choices:
      T: [float32, uint8]
      mode: [nearest, linear]
      factors: {half: [0.5, 0.5], unequal: [0.25, 0.75], fractions: [0.6, 0.4]}
    define: {scales: [1, 1, factors]}
    inputs:
      x: &image {shape: [1, 2, 8, 12], pattern: positive, fill: value if isfloat(T) or T == bool else 12 * value + place % 16}
  nearest:
    why: Each transformation and way of rounding has ties at its own ratios of lengths.
    opsets: [11, newest]
    crossed: [transformation, nearest_mode, ratio]
    choices:
      T: [float32]
      U: [float32]
      transformation: &transformations
        default: {}
        half-pixel: {coordinate_transformation_mode: "'half_pixel'"}
        symmetric: {coordinate_transformation_mode: "'half_pixel_symmetric'", since: 19}
        pytorch: {coordinate_transformation_mode: "'pytorch_half_pixel'"}
        align-corners: {coordinate_transformation_mode: "'align_corners'"}
        asymmetric: {coordinate_transformation_mode: "'asymmetric'"}
        # Its formula moves even an axis that keeps its length, so these have one image and one channel.
        tf-half-pixel: {coordinate_transformation_mode: "'tf_half_pixel_for_nn'", until: 11, batch: [1, 1]}
      nearest_mode: [round_prefer_floor, round_prefer_ceil, floor, ceil]
      ratio: &ratios
        double: {size: [3, 5], new: [6, 10]}
        whole: {size: [4, 4], new: [12, 16]}
        half: {size: [8, 6], new: [4, 3]}
        up: {size: [5, 6], new: [9, 20]}
        down: {size: [11, 20], new: [7, 6]}
        both-ways: {size: [7, 9], new: [10, 5]}
        to-one: {size: [14, 26], new: [1, 1]}
        from-one: {size: [1, 2], new: [4, 7]}
      given: &given {sizes: {by_sizes: true}, scales: {by_sizes: false}}
    define: &operands
      since: 11
      until: 99
      batch: [1, 2]
      nothing: null
      no_items: []
      placeholder: no_items if version == 11 else nothing
      roi: placeholder
      # A scale that float32 cannot hold is a little larger, so that the length is not in doubt.
      factors: [1, 1, "where(64 * new % size == 0, new, new + 0.25) / size"]
      lengths: [batch, new]
      scales: placeholder if by_sizes else factors
      sizes: lengths if by_sizes else nothing
    require: &in-version
      - since <= version <= until
      - since < 19 or by_sizes or new > 1  # there a rounded scale leaves the one result's element in doubt
    inputs: &ratio-inputs
      x: {shape: [batch, size], pattern: positive}
  nearest-versions:
    why: Each version has its own kernels.
    opsets: &later [11, 13, 18, 19]
    crossed: [version]
    choices:
      T: [float32]
      U: [float32]
      transformation: *transformations
      mode: [null, nearest]
      nearest_mode: [null, floor, ceil]
      ratio: {double: {size: [3, 5], new: [6, 10]}, both-ways: {size: [8, 4], new: [5, 7]}}
      given: *given
    define: *operands
    require: *in-version
    inputs: *ratio-inputs
  nearest-lengths:
    why: A coordinate that is exactly a tie is lost in floating point only at some pairs of lengths.
    opsets: [newest]
    crossed: [coordinate_transformation_mode, nearest_mode]
    choices:
      T: [float32]
      U: [float32]
      coordinate_transformation_mode: [half_pixel, asymmetric, align_corners]
      nearest_mode: [round_prefer_floor, round_prefer_ceil, floor, ceil]
    define: {runs: 32, sizes: [1, 1, 1 + run % 3, 2 + 7 * run % 32]}
    inputs:
      x: {shape: [1, 1, 2 + run, 2 + 11 * run % 32], pattern: positive}
      sizes: {form: fed}
  longer-lengths:
    why: A coordinate that is exactly whole is lost at more pairs of lengths, the longer they are.
    opsets: [13]
    crossed: [coordinate_transformation_mode, nearest_mode, direction]
    choices:
      T: [float32]
      U: [float32]
      coordinate_transformation_mode: [half_pixel, asymmetric]
      nearest_mode: [round_prefer_floor, round_prefer_ceil, floor, ceil]
      direction:
        up: {size: [14 + 2 * run, 49 - run], new: [64, 98 - 4 * run]}
        down: {size: [96 - 2 * run, 35 + 3 * run], new: [6 + 2 * run, 28]}
    define: {runs: 12, sizes: [1, 1, new]}
    inputs:
      x: {shape: [1, 1, size], pattern: positive}
      sizes: {form: fed}
  nearly-same:
    why: A scale just over 1 keeps the shape, but is no copy if the coordinates use it.
    opsets: [13, newest]
    crossed: [mode]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear, cubic]
      transformation: *transformations
      factors: {both-axes: [1.0625, 1.046875], last-axis: [1, 1.046875]}
    define: {since: 11, until: 99, batch: [1, 2], scales: [1, 1, factors]}
    require: [since <= version <= until]
    inputs:
      x: {shape: [batch, 15, 21], pattern: positive}
  filters:
    why: The filter, the transformation and the border each change the weights.
    opsets: [11, newest]
    crossed: [filter, transformation]
    choices:
      T: [float32]
      U: [float32]
      filter:
        linear: {mode: "'linear'"}
        cubic: {mode: "'cubic'"}
      transformation: *transformations
      ratio: *ratios
      given: *given
      exclude_outside: [null, 1]
    define: *operands
    require: &cubic-excludes
      - since <= version <= until
      - mode == 'cubic' or absent(exclude_outside) or exclude_outside == 0  # `without-effect` has the linear filter
    inputs: *ratio-inputs
  filter-attributes:
    why: Each version has its own kernels, and they have a path for each dtype.
    opsets: *later
    crossed: [version, mode]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8]
      U: [float32]
      mode: [linear, cubic]
      cubic_coeff_a: [null, -0.75, -0.5]
      exclude_outside: [null, 0, 1]
      ratio: {double: {size: [3, 5], new: [6, 10]}, both-ways: {size: [7, 9], new: [10, 5]}}
      given: *given
    define: *operands
    require: *cubic-excludes
    inputs: &any-dtype
      x: {shape: [batch, size], pattern: positive, fill: value if isfloat(T) or T == bool else 8 * value + 20}
  antialiased:
    why: In shrinking, the filter is stretched, has more taps, and reaches further past the border.
    opsets: [18, newest]
    crossed: [mode, antialias]
    choices:
      T: [float32, float16, uint8]
      U: [float32]
      mode: [linear, cubic]
      antialias: [1]
      transformation: *transformations
      ratio: *ratios
      given: *given
      exclude_outside: [null, 1]
      cubic_coeff_a: [null, -0.5]
    define: *operands
    require: *in-version
    inputs: *any-dtype
  without-effect:
    why: Antialiasing that is off, another filter's attributes, and a roi without a crop must change nothing.
    opsets: [18, newest]
    choices:
      T: [float32]
      U: [float32]
      unused:
        antialias0: {mode: "'linear'", antialias: 0}
        coefficient: {cubic_coeff_a: -0.5}
        linear-excluding: {mode: "'linear'", exclude_outside: 1}
        rounding: {mode: "'linear'", nearest_mode: "'ceil'"}
        region: {mode: "'linear'", roi: [0, 0, 0.25, 0.5, 1, 1, 0.75, 1], extrapolation_value: 7}
        empty-scales: {scales: [], roi: []}
    define: {sizes: [1, 2, 4, 15]}
    inputs: {x: *image}
  layouts:
    why: Any axis may be resized, in any rank, and `axes` may name them in any order.
    opsets: [13, 18, newest]
    crossed: [layout, mode]
    strength: 1
    choices:
      T: [float32, uint8]
      U: [float32]
      mode: [nearest, linear, cubic]
      layout:
        vector: {size: [5], factors: [3]}
        matrix: {size: [4, 4], factors: [2, 0.75]}
        signal: {size: [2, 3, 6], factors: [1, 1, 2.5]}
        rows: {size: [1, 3, 4, 4], factors: [1, 1, 2, 1]}
        columns: {size: [1, 3, 4, 4], factors: [1, 1, 1, 2]}
        channels-last: {size: [2, 4, 6, 3], factors: [1, 2, 1.5, 1]}
        channels: {size: [1, 4, 3, 3], factors: [1, 2, 1, 1]}
        volume: {size: [1, 2, 2, 4, 3], factors: [1, 1, 2, 0.75, 2]}
        unchanged: {size: [1, 2, 3, 4], factors: [1, 1, 1, 1]}
        axes: {size: [2, 2, 4, 4], axes: [2, 3], factors: [2, 0.75]}
        axes-reversed: {size: [2, 2, 4, 4], axes: [3, 2], factors: [2, 0.75]}
        axes-negative: {size: [2, 2, 4, 4], axes: [-2, -1], factors: [2, 0.75]}
        one-axis: {size: [2, 2, 4, 4], axes: [2], factors: [3]}
      given: *given
    define:
      nothing: null
      scales: nothing if by_sizes else factors
      sizes: cast((4 if present(axes) else size) * factors, int64) if by_sizes else nothing
    inputs:
      x: {shape: size, pattern: positive, fill: value if isfloat(T) else 8 * value + 20}
  layout-kernels:
    why: Channels last, volumes and matrices have kernels of their own, which must mind every attribute and integers' signs.
    opsets: [18]
    crossed: [layout, filter]
    main_dtypes: [float32]
    choices:
      T: [float32, int8, uint8, int32]
      U: [float32]
      layout:
        channels-first: {before: [2, 2], after: []}
        channels-last: {before: [2], after: [3]}
        volume: {before: [1, 2], after: [], depth: [3], new_depth: [2]}
        matrix: {before: [], after: []}
      filter:
        nearest: {}
        linear: {mode: "'linear'"}
        cubic: {mode: "'cubic'"}
        linear-antialiased: {mode: "'linear'", antialias: 1}
        cubic-antialiased: {mode: "'cubic'", antialias: 1}
      transformation:
        default: {}
        align-corners: {coordinate_transformation_mode: "'align_corners'"}
        asymmetric: {coordinate_transformation_mode: "'asymmetric'"}
        cropped: {coordinate_transformation_mode: "'tf_crop_and_resize'", roi: region, extrapolation_value: 7}
      ratio:
        up: {size: [3, 5], new: [7, 10]}
        down: {size: [9, 8], new: [4, 3]}
        from-one: {size: [1, 1], new: [2, 3]}
    define:
      depth: []
      new_depth: []
      region: [0 * before, 0 * depth, 0.25, 0.125, 0 * after, 0 * before + 1, 0 * depth + 1, 1.5, 0.75, 0 * after + 1]
      sizes: [before, new_depth, new, after]
    require:
      - count(before) != 2 or count(depth) > 0 or T != float32  # `filters` and `antialiased` have these
      - count(depth) == 0 or absent(mode) or mode == 'linear'  # few runtimes have more, and `layouts` asks them
      - T == float32 or present(mode) and mode == 'linear' and absent(roi) and size > 1
    inputs:
      x:
        shape: [before, depth, size, after]
        pattern: positive if isfloat(T) or isunsigned(T) else mixed
        fill: value if isfloat(T) else 8 * value + place
  empty-roi:
    why: An empty roi stands for none, even if it is only known to be empty at run time.
    opsets: [11, 13, newest]
    crossed: [version]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear]
      parameters: [constant, fed]
    define: {roi: [], scales: [1, 1, 2, 1.5]}
    inputs:
      x: *image
      roi: {form: fed}
      scales: {form: parameters}
  aspect-ratio:
    why: One axis decides the scale, and the others' lengths are rounded, halves up.
    opsets: [18, newest]
    crossed: [keep_aspect_ratio_policy]
    choices:
      T: [float32]
      U: [float32]
      keep_aspect_ratio_policy: [stretch, not_larger, not_smaller]
      mode: [nearest, linear]
      request:
        larger: {size: [4, 6], axes: [2, 3], sizes: [9, 10]}
        smaller: {size: [8, 12], axes: [2, 3], sizes: [5, 3]}
        half-way: {size: [4, 5], axes: [3, 2], sizes: [9, 2]}
        from-the-end: {size: [4, 6], axes: [-2, -1], sizes: [8, 9]}
        one-stays: {size: [4, 6], axes: [2, 3], sizes: [4, 12]}
      parameters: [constant, fed]
    inputs:
      x: {shape: [1, 2, size], pattern: positive}
      sizes: {form: parameters}
  crop:
    why: A region may be inside the input, past it or reversed, and a single result lies at its middle.
    opsets: *later
    crossed: [version]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear, cubic]
      region:
        inside: {starts: [0.25, 0.125], ends: [0.75, 1]}
        past-it: {starts: [-0.25, 0.5], ends: [1, 1.5]}
        reversed: {starts: [1, 0.9], ends: [0, -0.3]}
      length: {several: [5, 9], one-row: [1, 4], same-shape: [6, 7]}
      extrapolation_value: [null, 0, 7]
      parameters: [constant, fed]
    define:
      coordinate_transformation_mode: "'tf_crop_and_resize'"
      nothing: null
      no_items: []
      scales: no_items if version == 11 else nothing
      roi: [0, 0, "cast(starts, U)", 1, 1, "cast(ends, U)"]
      sizes: [1, 2, length]
    inputs:
      x: {shape: [1, 2, 6, 7], pattern: positive}
      roi: {form: parameters}
  crop-of-axes:
    why: With `axes`, the roi has only those. With scales, the prose multiplies each length by the roi's.
    opsets: [newest]
    choices:
      T: [float32, uint8]
      U: [float32]
      mode: [nearest, linear]
      axes: [[2, 3], [3, 2], [-2, -1]]
      given: {sizes: {sizes: [5, 9], parameters: constant}, scales: {scales: [2, 1], parameters: fed}}
    define:
      coordinate_transformation_mode: "'tf_crop_and_resize'"
      roi: [0.25, 0.5, 0.75, 1.25]
      extrapolation_value: 7
    inputs:
      x: *image
      scales: {form: parameters}
  every-dtype:
    why: Each version and dtype has its own kernels. The nearest element is copied bit for bit.
    opsets: *later
    crossed: [version, T, mode]
    choices:
      U: [float32]
      mode: [nearest, linear, cubic]
    define: {roi: [], scales: [1, 1, 2, 0.75]}
    require: [mode == 'nearest' or T != bool, mode != 'cubic' or version == 19]
    inputs:
      x:
        shape: [1, 2, 3, 8]
        pattern: varied if mode == 'nearest' else positive
        fill: value if mode == 'nearest' or isfloat(T) else 8 * value + 20
  roi-dtypes:
    why: The roi has a dtype of its own.
    opsets: *later
    crossed: [version, T, U]
    choices:
      U: [float16, float64]
    define:
      coordinate_transformation_mode: "'tf_crop_and_resize'"
      nothing: null
      no_items: []
      scales: no_items if version == 11 else nothing
      roi: [0, 0, 0, 0.25, 1, 1, 1, 1]
      sizes: [1, 2, 5, 9]
    inputs: {x: *image}
  large:
    why: Kernels take channels in blocks, split an image among threads, and lose precision far along an axis.
    opsets: [13, newest]
    choices:
      T: [float32, uint8]
      U: [float32]
      mode: [nearest, linear]
      layout:
        channels16: {size: [1, 16, 5, 7], scales: [1, 1, 2, 2]}
        channels-last: {size: [1, 5, 7, 17], scales: [1, 2, 2, 1]}
        image: {size: [2, 3, 20, 33], scales: [1, 1, 2, 2]}
        long: {size: [1, 1, 1, 3000], scales: [1, 1, 1, 1.25]}
      coordinate_transformation_mode: [half_pixel, asymmetric, align_corners]
    inputs:
      x: {shape: size, pattern: positive, fill: value if isfloat(T) else 30 * value}
  special-values:
    why: A NaN must reach the results that give it weight, and neither it nor an infinity those far from it.
    opsets: [newest]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear, cubic]
      special: [with_nan, with_inf]
    define: {scales: [1, 1, 2, 2]}
    inputs:
      x: {shape: [1, 2, 6, 7], pattern: special}
  empty:
    why: A batch of no images gives an empty result of the right shape.
    opsets: [13, newest]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear]
    define: {scales: [1, 1, 2, 2]}
    inputs:
      x: {shape: [0, 2, 3, 4]}
  dynamic:
    why: A compiled program must not remember the sizes, the scales or the weights of an earlier run.
    opsets: [13, newest]
    choices:
      T: [float32]
      U: [float32]
      mode: [nearest, linear, cubic]
      changing:
        image: {size: [4 + 2 * run, 8 - 2 * run], scales: [1, 1, 2, 1.5], parameters: constant}
        scales: {scales: [1, 1, 1 + run, 2 - run / 2]}
        sizes: {sizes: [1, 2, 8 - 2 * run, 3 + 3 * run]}
    define: {runs: 3, size: [4, 6], parameters: fed}
    inputs:
      x: {shape: [1, 2, size], pattern: positive}
      scales: {form: parameters}
      sizes: {form: parameters}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    crossed: [layout]
    choices:
      T: [float32]
      U: [float32]
      layout:
        channels67: {batch: [1, 67], size: [4, 8]}
        batch3: {batch: [3, 2], size: [8, 12]}
        long-rows: {batch: [1, 1], size: [4, 260]}
        long-columns: {batch: [1, 1], size: [260, 4]}
      filter:
        nearest: {}
        floor: {nearest_mode: "'floor'"}
        ceil: {nearest_mode: "'ceil'"}
        linear: {mode: "'linear'"}
        linear-antialiased: {mode: "'linear'", antialias: 1}
        cubic: {mode: "'cubic'"}
        cubic-excluding: {mode: "'cubic'", cubic_coeff_a: -0.5, exclude_outside: 1}
        cubic-antialiased: {mode: "'cubic'", cubic_coeff_a: -0.5, antialias: 1}
      coordinate_transformation_mode: [null, asymmetric, align_corners]
      new: {double: 2 * size, half: size // 2, both-ways: "size * [5, 3] // 4"}
      given: *given
    define: *operands
    require: *in-version
    inputs: *ratio-inputs
