# yaml-language-server: $schema=spec.schema.json
format: 2
op: NonZero
rule: The indices of the elements that are not 0, in row-major order, with a row for each axis. A scalar gives no rows.
source: https://onnx.ai/onnx/operators/onnx__NonZero.html
signatures:
  9: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
inputs: {x: T}
outputs: {y: int64}
shapes: {y: "[rank(x), sum(reshape(x != 0, [-1]))[0]]"}
meaning: {y: true_places(x != 0)}
families:
  every-dtype:
    why: NaN, subnormals and integers whose low bits are 0 are not 0, but minus zero is.
    inputs:
      x: {shape: [5, 27], pattern: varied, values: [edges(T)], fill: "where(place % 3 == row % 3, value != value, value)"}
  shapes:
    why: The index along each axis is worked out from a position, in any rank and at any density.
    main_dtypes: [float32]
    choices:
      T: [float32, bool, int64]
      shape: {scalar: [], one: [1], vector: [19], square: [4, 4], unequal: [2, 3, 5], ones: [1, 4, 1, 3], rank6: [2, 1, 3, 2, 2, 3]}
      above: {none: 9, some: 0, all: -9}
    inputs:
      x: {shape: shape, fill: value > above}
  large:
    why: Threads count their parts and then join them in order, and a narrow index shows past 2^16.
    opsets: [newest]
    choices:
      T: [float32, bool]
      shape: {vector: [2**16 + 259], image: [3, 67, 131]}
      every: {dense: 1, sparse: 101}
    inputs:
      x: {shape: shape, fill: value > 0 and (place + row) % every == 0}
  changing:
    why: The size of the result follows each run's data, and an empty input has no indices.
    choices:
      T: [float32, bool]
      layout:
        empty: {shape: [0]}
        empty-axis: {shape: [2, 0, 3]}
        new-data: {shape: [3, 7], runs: 4}
        dynamic: {shape: [1 + 2 * run, 9 - run], runs: 3}
    inputs:
      x: {shape: shape, fill: value > 0 and run != 1}
  in-a-graph:
    why: A mask comes from another op, which may leave minus zero.
    opsets: [newest]
    choices:
      T: [float32]
      masking: [Relu, Ceil, Neg]
    inputs:
      x: {shape: [4, 9], fill: "where(place == row, 0, value)"}
    before: [{op: masking}]
examples:
  - {given: {x: [[0, 2, nan], [-0.0, smallest(T), 0]]}, expect: {y: [[0, 0, 1], [1, 2, 1]]}}
