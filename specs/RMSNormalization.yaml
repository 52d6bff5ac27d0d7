# yaml-language-server: $schema=spec.schema.json
format: 2
op: RMSNormalization
extends: standardization
rule: Each slice from the axis on is divided by its root mean square, then scaled.
source: https://onnx.ai/onnx/operators/onnx__RMSNormalization.html
signatures:
  23: {T: [floats], V: [floats], U: [floats]}
inputs: {x: T, scale: V}
attributes:
  axis: {type: int, default: -1}
  epsilon: {type: float, default: 1e-5}
  stash_type: {type: dtype, of: U, default: float32}
outputs: {y: V}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  scale broadcasts to x: rank(broadcast(scale, shape(x))) > 0
shapes: {y: shape(x)}
meaning:
  # The prose's equations are those of a standardization that takes the mean to be 0.
  flat: "[prod(shape(x)[:axis])[0], prod(shape(x)[axis:])[0]]"
  slices: reshape(x, flat)
  mean: 0
  mean_error: 0
  deviation_error: abs(cast(slices, U) - slices) + 2 * u * abs(slices)
  gain: reshape(broadcast(scale, shape(x)), flat)
  offset: 0
  stash: U
  coarsest: V  # "finally cast `Normalized` to the type of `scale`"
  y: reshape(standardized, shape(x))
accuracy: {unit: "reshape(error, shape(x))", ulps: 1, source: derived from the bounds of the formula's steps}
no_effect:
  stash_type: It sets only the bound. The ideal result is the same in every type.
families:
  axes:
    why: The axis cuts the input into slices, and the scale must follow their shape.
    main_dtypes: [float32]
    choices:
      U: [float32]
      layout:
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
      data: [mixed, positive]
      weights: [constant, fed]
    require: [&one_dtype V == T]
    inputs:
      x: {shape: shape, pattern: data}
      scale: {shape: inner, form: weights}
  dtypes:
    why: The result has the dtype of the scale, and the precision of that and of `stash_type`.
    crossed: [T, V, U]
    define: {stash_type: U}
    inputs:
      x: {shape: [5, 4]}
      scale: {shape: [4], form: constant}
  broadcasts:
    why: The scale broadcasts to x, so it may be smaller than a slice, or differ from slice to slice.
    choices:
      T: [float32, float16]
      U: [float32]
      axis: [-1, 1]
      scale_shape:
        {scale-scalar: [], scale-len1: [1], scale-row: [4], scale-column: [4, 1], scale-batch: [2, 1, 4], scale-all: [2, 4, 4]}
      weights: [constant, fed]
    main_dtypes: [float32]
    require: [*one_dtype]
    inputs:
      x: {shape: [2, 4, 4]}
      scale: {shape: scale_shape, form: weights}
  values:
    why: Small values show where epsilon is added, and the squares of large ones overflow float16.
    choices:
      U: [float32]
      data:
        sparse: {data: sparse}
        negative: {data: negative}
        small: {size: 2**-8}
        large: {size: 30000}
        zeros: {size: 0}
        with-nan: {data: with_nan}
        with-inf: {data: with_inf}
      epsilon: [null, 1e-12]
    main_dtypes: [float32]
    define: {data: mixed, size: 1}
    require: [*one_dtype]
    inputs:
      x: {shape: [5, 35], pattern: data, fill: size * value}
      scale: {shape: [35], form: constant}
  widths:
    why: Kernels add up whole vectors and then a tail, and a narrow accumulator shows in a long slice.
    choices:
      U: [float32]
      width: [2, 7, 8, 9, 16, 17, 33, 64, 259, 1031, 4099]
      data: [mixed, positive]
      weights: [constant, fed]
    require: [*one_dtype]
    inputs:
      x: {shape: [3 if width > 1000 else 33, width], pattern: data}
      scale: {shape: [width], form: weights}
  changing:
    why: No slices give an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      U: [float32]
      layout:
        empty: {rows: 0}
        dynamic-rows: {rows: 1 + 3 * run, runs: 3}
        dynamic-width: {width: 17 - 7 * run, runs: 3}
    define: {rows: 3, width: 5}
    require: [*one_dtype]
    inputs:
      x: {shape: [2, rows, width]}
      scale: {shape: [width]}
  after-add:
    why: Optimisers fuse the addition of a residual into the normalization.
    choices:
      T: [float32, float16]
      U: [float32]
      residual: {whole-residual: [2, 5, 16], row-residual: [16]}
      epsilon: [null, 0.5]
    require: [*one_dtype]
    before: [{op: Add, inputs: {b: {shape: residual}}}]
    inputs:
      x: {shape: [2, 5, 16]}
      scale: {shape: [16], form: constant}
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
    require: [*one_dtype]
    inputs:
      x: {shape: shape, fill: spread * value}
      scale: {shape: inner, form: weights}
examples:
  - given: {x: [[1, 7], [0, 0]], scale: [5, 10]}
    expect: {y: [[0.9999998, 13.999997], [0, 0]]}
    reject: {y: [[-5, 9.9], [nan, 1e-9]]}
  - {given: {x: [[1, -1], [1, 1]], scale: 1, axis: 0, epsilon: 3}, expect: {y: [[0.5, -0.5], [0.5, 0.5]]}}
