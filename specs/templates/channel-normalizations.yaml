# `x` has a batch, `channels`, and `spatial` axes. Its other inputs have the shape `parameters`.
extends: widened
families:
  layouts:
    why: Each rank takes its own path, and where sizes are equal a parameter can follow the wrong axis unseen.
    main_dtypes: [float32]
    choices:
      layout:
        rank3: {batch: 2, channels: 6, spatial: [5]}
        rank4: {batch: 3, channels: 6, spatial: [4, 5]}
        rank5: {batch: 2, channels: 6, spatial: [2, 3, 4]}
        rank6: {batch: 1, channels: 6, spatial: [2, 1, 3, 2]}
        square: {batch: 4, channels: 4, spatial: [4, 4]}
        one-channel: {batch: 3, channels: 1, spatial: [5, 2]}
        one-column: {batch: 2, channels: 6, spatial: [7, 1]}
      epsilon: [null, 1e-5, 0.5, 0]
      data: [mixed, whole]
      weights: [constant, fed]
    define: {parameters: [channels]}
    require: [absent(epsilon) or epsilon > 0 or data == mixed]
    inputs: {x: {shape: [batch, channels, spatial], pattern: data}}
    other_inputs: {shape: parameters, form: weights}
  values:
    why: A variance that is computed in one pass cancels under a common offset, and a small one shows epsilon.
    main_dtypes: [float32]
    choices:
      data:
        positive: {data: positive}
        sparse: {data: sparse}
        offset: {common: 8 if bits(T) == 16 else 30000, size: 8}
        small: {size: 2**-8}
        large: {size: 1000}
        level: {common: 3 if bits(T) > 16 else 0, size: 0}
        with-nan: {data: with_nan}
        with-inf: {data: with_inf}
      epsilon: [null, 1e-12]
    define: {data: mixed, common: 0, size: 1, channels: 4, parameters: [channels], weights: constant}
    require:
      - absent(epsilon) or size != 0
      - T != bfloat16 or data != positive and common == 0  # the rounding of the mean would be a tenth of the spread
    inputs: {x: {shape: [2, channels, 3, 5], pattern: data, fill: common + size * value}}
    other_inputs: {shape: parameters, form: weights}
  widths:
    why: Kernels work on whole vectors of channels or of places, and a narrow accumulator shows in a long slice.
    opsets: [22]
    main_dtypes: [float32]
    choices:
      layout:
        len7: {channels: 34, spatial: [7]}
        len8: {channels: 16, spatial: [2, 4]}
        len9: {channels: 8, spatial: [3, 3]}
        len17: {channels: 18, spatial: [17]}
        len65: {channels: 64, spatial: [5, 13]}
        len1031: {channels: 6, spatial: [1031]}
        len4225: {channels: 4, spatial: [65, 65]}
      data: [mixed, positive]
      weights: [constant, fed]
    define: {parameters: [channels]}
    require: [T != bfloat16 or data == mixed]
    inputs: {x: {shape: [2, channels, spatial], pattern: data}}
    other_inputs: {shape: parameters, form: weights}
  changing:
    why: An empty batch gives an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      layout:
        empty: {batch: 0}
        dynamic-batch: {batch: 1 + 2 * run, runs: 3}
        dynamic-width: {width: 17 - 7 * run, runs: 3}
    define: {batch: 2, width: 5, channels: 4, parameters: [channels], weights: constant}
    inputs: {x: {shape: [batch, channels, 3, width]}}
    other_inputs: {shape: parameters, form: weights}
  followed:
    why: Optimisers fuse an activation into the op, and fold a scale or a bias into its parameters.
    opsets: [22]
    choices:
      T: [float32, float16]
      next: [Relu, LeakyRelu, Sigmoid]
      then: [Add, Mul]
      operand_shape: {by-channel: [4, 1, 1], by-row: [4]}
    define: {channels: 4, parameters: [channels], weights: constant}
    inputs: {x: {shape: [2, channels, 4, 4]}}
    other_inputs: {shape: parameters, form: weights}
    after: [{op: then, inputs: {b: {shape: operand_shape, form: constant}}}, {op: next}]
  widened: &narrow
    define: {channels: 4, parameters: [channels], weights: constant}
    inputs: {x: {shape: [2, channels, 19]}}
    other_inputs: {shape: parameters, form: weights}
  between-casts: *narrow
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [22]
    strength: 3
    choices:
      T: [float32]
      layout:
        channels96: {channels: 96, spatial: [3, 3]}
        channels288: {channels: 288, spatial: [5]}
        len256: {channels: 6, spatial: [16, 16]}
        len1031: {channels: 6, spatial: [1031]}
        volume: {channels: 6, spatial: [5, 7, 9]}
      batch: [1, 3]
      epsilon: [null, 0.5]
      spread: {default: 1, small: 2**-8}
      weights: [constant, fed]
    define: {parameters: [channels]}
    inputs: {x: {shape: [batch, channels, spatial], fill: spread * (value + row % 3)}}
    other_inputs: {shape: parameters, form: weights}
