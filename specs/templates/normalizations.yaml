# `x` is normalized over its axes from `axis` on. `U` is the type in which that is computed.
extends: widened
families:
  axes:
    why: The axis cuts the input into slices, and the scale must follow their shape.
    main_dtypes: [float32]
    choices:
      U: [float32]
      layout: &layouts
        default: {shape: [3, 4, 5], inner: [5]}
        rank1: {shape: [7], axis: 0, inner: [7]}
        square: {shape: [4, 4], axis: 1, inner: [4]}
        axis-1: {shape: [3, 4, 5], axis: -1, inner: [5]}
        axis-2: {shape: [3, 4, 5], axis: -2, inner: [4, 5]}
        axis-3: {shape: [3, 4, 5], axis: -3, inner: [3, 4, 5]}
        axis0: {shape: [3, 4, 5], axis: 0, inner: [3, 4, 5]}
        axis1-cube: {shape: [3, 3, 3], axis: 1, inner: [3, 3]}
        axis2-rank4: {shape: [2, 3, 4, 5], axis: 2, inner: [4, 5]}
        one-element: {shape: [5, 1], inner: [1]}
      epsilon: [null, 1e-5, 0.5, 0]
      stash_type: {default: null, stash-type: U}
      bias: [false, true]
      data: [mixed, whole]
      weights: [constant, fed]
    require: ["absent(epsilon) or epsilon > 0 or data == mixed and prod(inner) > 1"]
    inputs:
      x: {shape: shape, pattern: data}
      Scale: {role: scale, shape: inner, form: weights}
      B: {shape: inner, form: weights, when: bias}
  statistics:
    why: Each statistic may be asked for alone, and keeps the axes of a slice with length 1.
    choices:
      T: [float32, float16]
      U: [float32]
      layout: *layouts
      wanted:
        mean: {mean: true, deviation: false}
        inverse-deviation: {mean: false, deviation: true}
        both: {mean: true, deviation: true}
      epsilon: [null, 0.5]
    inputs:
      x: {shape: shape}
      Scale: {role: scale, shape: inner, form: constant}
    outputs: {Mean: mean, InvStdDev: deviation}
  broadcasts:
    why: Scale and B broadcast to x, so they may be smaller than a slice, or differ from slice to slice.
    choices:
      T: [float32, float16]
      U: [float32]
      axis: [-1, 1]
      scale_shape: {scale-scalar: [], scale-len1: [1], scale-row: [4], scale-column: [4, 1], scale-all: [2, 4, 4]}
      bias_shape: {default: null, bias-len1: [1], bias-row: [1, 1, 4], bias-batch: [2, 1, 4]}
      weights: [constant, fed]
    inputs:
      x: {shape: [2, 4, 4]}
      Scale: {shape: scale_shape, form: weights}
      B: {shape: bias_shape, form: weights, when: present(bias_shape)}
  values:
    why: A variance that is computed in one pass cancels under a common offset, and a small one shows epsilon.
    choices:
      U: [float32]
      data:
        mixed: {}
        positive: {data: positive}
        sparse: {data: sparse}
        offset: {offset: 64 if bits(T) == 16 else 30000, spread: 4}
        small: {spread: 2**-8}
        large: {spread: 1000}
        level: {offset: 3, spread: 0}
        high-level: {offset: 1234.1, spread: 0}
        with-nan: {data: with_nan}
        with-inf: {data: with_inf}
      epsilon: [null, 1e-12]
    main_dtypes: [float32]
    define: {data: mixed, offset: 0, spread: 1}
    require: [absent(epsilon) or spread != 0, spread != 0 or offset < 9 or T == float32]
    inputs:
      x: {shape: [5, 35], pattern: data, fill: offset + spread * value}
      Scale: {shape: [35], form: constant}
      B: {shape: [35], form: constant}
    outputs: {Mean: data == mixed and present(epsilon), InvStdDev: present(epsilon)}
  widths:
    why: Kernels add up whole vectors and then a tail, and a narrow accumulator shows in a long slice.
    choices:
      U: [float32]
      width: [2, 7, 8, 9, 16, 17, 33, 64, 259, 1031, 4099]
      data: [mixed, positive]
      bias: [false, true]
      weights: [constant, fed]
    require: [T != float64 or width < 1000]
    inputs:
      x: {shape: [9 if width > 1000 else 33, width], pattern: data}
      Scale: {role: scale, shape: [width], form: weights}
      B: {shape: [width], form: weights, when: bias}
  stashed-narrowly:
    why: "`stash_type` names the type of the statistics."
    choices:
      U: [bfloat16]
    inputs:
      x: {shape: [5, 4], pattern: whole, fill: value + 8 * place}
      Scale: {role: scale, shape: [4], form: constant}
    outputs: {Mean: true, InvStdDev: true}
  changing:
    why: No slices give an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      U: [float32]
      layout:
        empty: {rows: 0}
        dynamic-rows: {rows: 1 + 3 * run, runs: 3}
        dynamic-width: {width: 17 - 7 * run, runs: 3}
      statistics: [false, true]
    define: {rows: 3, width: 5}
    inputs:
      x: {shape: [2, rows, width]}
      Scale: {role: scale, shape: [width]}
    outputs: {Mean: statistics, InvStdDev: statistics}
  widened: &narrow
    choices: {U: [float32]}
    inputs: {Scale: {role: scale, shape: [67], form: constant}}
  between-casts: *narrow
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    strength: 3
    choices:
      T: [float32]
      U: [float32]
      layout:
        len35: {shape: [5, 35], inner: [35]}
        len256: {shape: [3, 256], inner: [256]}
        len1031: {shape: [3, 1031], inner: [1031]}
        len4099: {shape: [2, 4099], inner: [4099]}
        rows1031: {shape: [1031, 5], inner: [5]}
        planes: {shape: [3, 17, 19], inner: [17, 19], axis: 1}
        batches: {shape: [3, 23, 67], inner: [67], axis: -1}
      epsilon: [null, 0.5]
      spread: {default: 1, small: 2**-8}
      weights: [constant, fed]
      bias: [false, true]
      statistics: [false, true]
    inputs:
      x: {shape: shape, fill: spread * (value + row % 3)}
      Scale: {shape: inner, form: weights}
      B: {shape: inner, form: weights, when: bias}
    outputs: {Mean: statistics, InvStdDev: statistics}
