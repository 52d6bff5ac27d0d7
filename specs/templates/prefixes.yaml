# Each element of `y` combines a prefix of `x` along `axis`. The meaning defines `neutral`, the result for no elements.
# `move(take(SCAN(terms), lengths, -1), -1, along)` is a scan in the shape of `y`.
inputs:
  x: T
  axis: {type: Tind, shape: []}
attributes:
  exclusive: {type: int, default: 0}
  reverse: {type: int, default: 0}
outputs: {y: T}
requires:
  the axis is one of those of x: -rank(x) <= reshape(axis, []) < rank(x)
shapes: {y: shape(x)}
meaning:
  along: reshape(axis, []) % rank(x)
  order: range(shape(x)[along])[::-1 if reverse != 0 else 1]
  terms: pad(take(move(x, along, -1), order, -1), [1, 0], neutral)
  lengths: order + (exclusive == 0)
  n: reshape(lengths, [shape(x)[along], *broadcast(1, [rank(x) - along - 1])])
families:
  every-dtype:
    why: Each dtype has a kernel of its own, and the axis has two.
    crossed: [version, T]
    choices:
      mode: &modes
        default: {}
        exclusive: {exclusive: 1}
        reverse: {reverse: 1}
        both: {exclusive: 1, reverse: 1}
    define: {axis: 1}
    inputs:
      x: &ordinary {shape: [3, 7, 5]}
  axes:
    why: Kernels for the first, a middle and the last axis differ, and each has four modes.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int64]
      layout:
        vector: {shape: [9], axis: 0}
        vector-from-end: {shape: [9], axis: -1}
        square-columns: {shape: [5, 5], axis: 0}
        square-rows: {shape: [5, 5], axis: 1}
        last: {shape: [2, 3, 7], axis: -1}
        middle: {shape: [2, 7, 17], axis: -2}
        first: {shape: [6, 3, 4], axis: -3}
        rank5: {shape: [2, 1, 4, 3, 2], axis: 2}
        one-element: {shape: [3, 1, 4], axis: 1}
      exclusive: [null, 0, 1]
      reverse: [null, 0, 1]
      axis_form: [constant, fed]
    inputs:
      x: {shape: shape, pattern: whole}
      axis: {form: axis_form}
  special-values:
    why: NaN, an infinity or a zero changes the prefixes that hold it, and no others. An exclusive scan cannot undo one.
    opsets: [newest]
    choices:
      T: [floats]
      mode: *modes
      planted: {nan: nan, inf: inf, minus-inf: -inf, zero: 0, large: 1000}
    define: {axis: -1}
    inputs:
      x: {shape: [7, 6], pattern: positive, fill: "where(place == row, planted, value)"}
  changing:
    why: The result may be empty, and a compiled program must not remember the sizes or the axis of an earlier run.
    opsets: [newest]
    choices:
      T: [float32, int64]
      mode: *modes
      layout:
        empty-axis: {length: 0}
        empty-beside: {rows: 0}
        dynamic-length: {length: 9 - 4 * run, runs: 3}
        dynamic-axis: {axis: run - 1, runs: 3}
    define: {rows: 3, length: 5, axis: 1}
    inputs:
      x: {shape: [rows, length], pattern: whole}
      axis: {form: fed}
  in-a-graph:
    why: The terms come from an inexact op, and the result is scaled.
    opsets: [newest]
    choices:
      T: [float32, float16]
      mode: *modes
    define: {axis: 1}
    inputs:
      x: *ordinary
    before: [{op: Exp}]
    after: [{op: Mul, with: {b: 0.5}}]
