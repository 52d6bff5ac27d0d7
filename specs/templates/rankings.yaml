# The best `k` elements of `x` along `axis`.
families:
  every-dtype:
    why: Elements must be compared in their own type, with its extremes, and copied with every bit.
    crossed: [version]
    choices:
      largest: [null, 0]
      k: [3, 67]
    inputs:
      x: {shape: [3, 67], pattern: varied, fill: "where(isnan(value), 1, value)"}
  neighbours:
    why: Values one step apart become ties in a narrower type.
    opsets: [11, newest]
    choices:
      largest: [1, 0]
    define: {k: 5, base: 1 if isfloat(T) else highest(T) - 9, gap: epsilon(T) if isfloat(T) else 1}
    inputs:
      x: {shape: [2, 9], fill: base + gap * ((4 * place + row) % 9)}
  axes:
    why: The axis, the direction and the order are independent, and ties go to the lower index under all of them.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int32, int64]
      layout:
        default: {shape: [3, 4, 9], n: 9}
        vector: {shape: [11], axis: 0, n: 11}
        square: {shape: [6, 6], axis: 0, n: 6}
        last: {shape: [2, 17], axis: -1, n: 17}
        middle: {shape: [3, 7, 5], axis: 1, n: 7}
        first-from-end: {shape: [8, 3, 2], axis: -3, n: 8}
        rank5: {shape: [2, 1, 3, 5, 2], axis: 3, n: 5}
      k: {one: 1, two: 2, all-but-one: n - 1, all: n}
      largest: [null, 1, 0]
      sorted: [null, 1, 0]
      data: {distinct: mixed, ties: whole, below-zero: negative}
      k_form: [constant, fed]
    require: [version > 1 or k_form == constant]
    inputs:
      x: {shape: shape, pattern: data}
      k: {form: k_form}
  ties:
    why: A scan, a heap and a sort serve different k, and each must break ties by index. The two zeros are equal.
    opsets: [10, 11, newest]
    crossed: [version, sorted]
    choices:
      T: [float32, float16, int64]
      k: [1, 2, 5, 40, 130]
      largest: [null, 0]
      sorted: [null, 0]
      axis: [0, 1]
      data:
        level: {offset: 7, scale: 0}
        few: {offset: 0, scale: 1}
        zeros: {offset: -0.0, scale: 0.0}
        lowest: {offset: -inf if isfloat(T) else lowest(T), scale: 0}
        highest: {offset: inf if isfloat(T) else highest(T), scale: 0}
    inputs:
      x: {shape: [131 if axis == 0 else 3, 3 if axis == 0 else 131], pattern: whole, fill: offset + scale * value}
  large:
    why: An index that is kept in a narrow type shows on a long axis, and many slices are split among threads.
    opsets: [11, newest]
    choices:
      T: [float32, float16, int32]
      layout:
        vocabulary: {shape: [2**16 + 259], k: 50}
        far-best: {shape: [2**16 + 259], k: 1}
        large-k: {shape: [2, 4099], k: 2051}
        many-rows: {shape: [1031, 33], k: 4}
        many-columns: {shape: [33, 1031], k: 4, axis: 0}
      largest: [null, 0]
    inputs:
      x: {shape: shape, fill: "value * where(place > 2**16, 2, 1)"}
  with-nan:
    why: NaN has no rank, but it must not disturb other slices, or part a value from its index.
    opsets: [11, newest]
    choices:
      T: [floats]
      k: [1, 3, 9]
      largest: [null, 0]
    inputs:
      x: {shape: [4, 9], fill: "where(row > 0 and place == 4 * (row - 1), nan, value)"}
  changing:
    why: Results may be empty, and a compiled program must not remember the sizes of an earlier run.
    opsets: [10, 11, newest]
    choices:
      T: [float32, int64]
      layout:
        no-rows: {rows: 0}
        k0: {k: 0}
        dynamic-rows: {rows: 1 + 3 * run, runs: 3}
        dynamic-axis: {n: 17 - 7 * run, runs: 3}
        dynamic-k: {k: 5 - 2 * run, runs: 3}
    define: {rows: 3, n: 5, k: 2}
    inputs:
      x: {shape: [rows, n]}
      k: {form: fed}
  in-a-graph:
    why: Scores come from an inexact op, which an optimiser may drop since it keeps their order, or reverses it.
    opsets: [11, newest]
    choices:
      T: [float32]
      scoring: [Sigmoid, Exp, Neg]
      largest: [null, 0]
    define: {k: 3}
    inputs:
      x: {shape: [4, 19]}
    before: [{op: scoring}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      layout:
        rows: {shape: [2, 1031]}
        columns: {shape: [1031, 2], axis: 0}
        middle: {shape: [2, 259, 3], axis: -2}
      k: [1, 4, 35, 257]
      largest: [null, 0]
      sorted: [null, 0]
      levels: {distinct: 2**20, some-ties: 64, many-ties: 2}
    inputs:
      x: {shape: shape, fill: round(value * levels)}
