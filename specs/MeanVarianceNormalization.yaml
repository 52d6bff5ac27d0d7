# yaml-language-server: $schema=spec.schema.json
format: 2
op: MeanVarianceNormalization
extends: standardization
rule: Each element's distance from the mean along the axes, divided by the standard deviation plus epsilon.
source: https://onnx.ai/onnx/operators/onnx__MeanVarianceNormalization.html
signatures:
  9: {T: [ieee-floats]}
  13: {T: [floats]}
  29: {T: [floats]}
inputs: {x: T}
attributes:
  axes: {type: ints, default: [0, 2, 3]}
  epsilon: {type: float, default: 1e-9, since: 29}
outputs: {y: T}
requires:
  the axes are those of x: not anywhere(not -rank(x) <= axes < rank(x))
shapes: {y: shape(x)}
meaning:
  every: range(rank(x))
  # "An empty `axes` list reduces over all dimensions", as it does in the ReduceMean of the older bodies.
  reduced: reshape(any(reshape(every, [rank(x), 1]) == axes % rank(x)), [rank(x)]) or count(axes) == 0
  order: sort(reduced * rank(x) + every) % rank(x)
  restoring: scatter(every, order, every, 0)
  moved: transpose(x, order)
  slices: reshape(moved, [prod(where(reduced, 1, shape(x)))[0], prod(where(reduced, shape(x), 1))[0]])
  gain: 1
  offset: 0
  # Version 29: "For float16 and bfloat16 inputs, `X` is converted to float32 before computation."
  stash: float32 if version >= 29 and bits(T) == 16 else T
  coarsest: T
  # It "is added after the square root", and was 1e-9 before it became an attribute.
  guard: epsilon if version >= 29 else cast(1e-9, float32)
  spread: sqrt(variance) + guard
  epsilon_error: abs(cast(guard, stash) - guard)
  greatest_spread: sqrt(variance + variance_error) + guard + epsilon_error
  # Until version 29, ONNX itself takes the variance in one pass, where it may lose every digit and its sign.
  one_pass: 0 if version >= 29 else cancellation
  least_variance: maximum(variance - variance_error, 0) if version >= 29 else variance - variance_error
  least_spread: sqrt(least_variance) + guard - epsilon_error
  y: transpose(reshape(standardized, shape(moved)), restoring)
corners:
  float32-body:
    until: 13
    when: T != float32
    may_refuse: true
    readings:
      prose: {why: "The signature has this dtype, but the body mixes it with float32 constants, so ONNX's checker refuses it."}
  small-spread:
    until: 9
    when: anywhere(u * sqrt(variance) < 1e-9)
    readings:
      function-body: {why: The body adds 1e-9 to the standard deviation.}
      prose: {why: The formula of the prose adds nothing., set: {guard: 0}}
accuracy:
  unit: transpose(reshape(error, shape(moved)), restoring)
  ulps: 1
  source: derived from the bounds of the formula's steps
families:
  axes:
    why: Each set of axes takes its own path, in any order and with either sign, and equal sizes hide a wrong one.
    main_dtypes: [float32]
    choices:
      axes:
        default: null
        spelled-out: [0, 2, 3]
        instances: [2, 3]
        across-channels: [1, 2, 3]
        channels: [1]
        first: [0]
        last: [-1]
        unordered: [3, -4]
        apart: [1, 3]
        each: [0, 1, 2, 3]
        none-listed: []
      shape: {unequal: [6, 7, 4, 5], square: [5, 5, 5, 5], rank5: [5, 6, 2, 3, 4]}
      epsilon: [null, 1e-9, 0.5]
    require: [&close_enough bits(T) > 16 or version >= 29]  # one pass in 16 bits may leave no digit
    inputs: {x: {shape: shape}}
  dtypes:
    why: Each version has a kernel for each dtype, and low ranks need axes of their own.
    crossed: [version, T]
    choices:
      layout: {vector: {shape: [19], axes: [0]}, matrix: {shape: [9, 7], axes: [0]}, rank3: {shape: [3, 4, 5], axes: [0, 2]}}
    inputs: {x: {shape: shape}}
  values:
    why: A small spread shows epsilon, and a common offset shows a variance that is computed in one pass.
    crossed: [version]
    choices:
      data:
        sparse: {data: sparse}
        offset: {common: 64 if bits(T) == 16 else 30000, size: 8}
        tiny: {size: 2**-30}
        large: {size: 1000}
        zeros: {size: 0}
        with-nan: {data: with_nan}
        with-inf: {data: with_inf}
    define: {data: mixed, common: 0, size: 1}
    require:
      - common == 0 or version >= 29  # where the older formula has no digit left
      - size >= 1 or T != float16 and (size > 0 or version > 9)  # where the divisor may be 0
    inputs: {x: {shape: [2, 3, 3, 5], pattern: data, fill: common + size * value}}
  widths:
    why: Kernels add up whole vectors and then a tail, and a narrow accumulator shows in a long slice.
    opsets: [13, 29]
    choices:
      width: [8, 17, 259, 4099]
      layout: {rows: {shape: [3, width], axes: [1]}, columns: {shape: [width, 3], axes: [0]}}
    require: [*close_enough]
    inputs: {x: {shape: shape}}
  changing:
    why: No channels give an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32]
      layout: {empty: {channels: 0}, dynamic: {channels: 1 + run, width: 17 - 7 * run, runs: 3}}
    define: {width: 5}
    inputs: {x: {shape: [2, channels, 3, width]}}
examples:
  - given: {x: [[1, 10], [3, 30]], axes: [0]}
    expect: {y: [[-1, -1], [1, 1]]}
    reject: {y: [[-0.7071, 1], [-1, 1.001]]}
  - {given: {x: [[1, 3]], axes: [], epsilon: 3}, expect: {y: [[-0.25, 0.25]]}, reject: {y: [[-0.5, 0.5]]}}
