# yaml-language-server: $schema=spec.schema.json
format: 2
op: Det
rule: The determinant of each square matrix on the last two axes.
source: https://onnx.ai/onnx/operators/onnx__Det.html
signatures:
  11: {T: [ieee-floats]}
  22: {T: [floats]}
inputs: {x: T}
outputs: {y: T}
requires:
  the last two axes are equally long: rank(x) > 1 and shape(x)[-2] == n
shapes: {y: "shape(x)[:-2]"}
meaning:
  y: determinant(x)
  n: shape(x)[-1]
  u: epsilon(T) / 2
  # A stable factorization is exact for a matrix this far from x, and no singular value moves further than that.
  sizes: singular_values(x)
  distance: (4 if bits(T) > 16 else 1) * n * u * maximum(largest(sizes), 0)
  # Up to four rows, a sum over permutations is right too. Its terms are as large as if nothing cancelled.
  grown: distance + (sizes if n > 4 else broadcast(largest(sizes), shape(sizes)))
  change: prod(grown) * sum(where(distance > 0, distance / grown, 0))
  # The pivots are multiplied, or their logarithms are added.
  logarithms: sum(where(grown > 0, abs(log(grown)), 0)) * prod(sizes) * 4 * (u if bits(T) > 16 else 2**-24)
  large: take(prod(maximum(grown, 1)), 0, -1)
corners:
  no-rows:
    when: n == 0
    may_refuse: true
    readings:
      one: {why: "Nothing is said of an empty matrix, whose determinant is a product of nothing."}
  not-finite:
    when: not large <= highest(T)
    readings:
      undefined:
        why: No algorithm is given, and each spreads NaN, an infinity or a product that overflows in its own way.
        undefined: true
accuracy:
  unit: take(change + logarithms, 0, -1) + ulp(y, T)
  ulps: 1
  floor: large * (smallest(T) if T == float16 else smallest_normal(T))
  source: the backward error of Gaussian elimination
families:
  orders:
    why: Small matrices have closed formulas, and larger ones are factorized, in blocks from some size on.
    main_dtypes: [float32]
    choices:
      n: [1, 2, 3, 4, 5, 8, 17, 67]
      batch: {alone: [], batch1: [1], batch7: [7], batches: [2, 3, 2]}
      # A heavy diagonal keeps a matrix well conditioned. Shifted, it needs pivots, and may change the sign.
      shift: [0, 1]
    require: [T != bfloat16 or n <= 3, T != float16 or n <= 8]
    inputs:
      x: {shape: [batch, n, n], fill: "value / (2 * n) + where(place == (row + shift) % n, where(row % 3 == 1, -1, 1), 0)"}
  structures:
    why: Elimination without pivots divides by 0 or by very little, and a singular matrix has no last pivot.
    choices:
      T: [float32, float64]
      n: [2, 3, 4, 6, 9]
      structure:
        random: {diagonal: 1, above: 1, singular: false}
        zero-diagonal: {diagonal: 0, above: 1, singular: false}
        tiny-diagonal: {diagonal: 2**-20, above: 1, singular: false}
        triangular: {diagonal: 4, above: 0, singular: false}
        some-singular: {diagonal: 1, above: 1, singular: true}
      scale: {default: 1, small: 2**-8, large: 100}
    inputs:
      x:
        shape: [6, n, n]
        fill: >
          scale * where(singular and row < 3 * n and place <= row // n, row // n % 2 * (1 + row % n),
          value * where(place == row % n, diagonal, where(place > row % n, above, 1)))
  many:
    why: A batch is split among threads, and NaN must stay in its own matrix.
    opsets: [newest]
    choices:
      T: [float32]
      n: [2, 5]
      data: [mixed, with_nan]
    inputs:
      x: {shape: [259, n, n], pattern: data}
  changing:
    why: A batch may be empty, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32]
      layout:
        no-matrices: {shape: [0, 3, 3]}
        no-rows: {shape: [2, 0, 0]}
        dynamic: {shape: [3 - run, 2 + 2 * run, 2 + 2 * run], runs: 3}
    inputs:
      x: {shape: shape}
  in-a-graph:
    why: A normalizing flow takes the logarithm of the size of a determinant, of a matrix that it has computed.
    opsets: [newest]
    choices:
      T: [float32]
    inputs:
      x: {shape: [5, 3, 3]}
    before: [{op: Tanh}]
    after: [{op: Abs}, {op: Log}]
examples:
  - {given: {x: [[[1, 2], [3, 4]], [[0, 1], [1, 0]], [[1, 2], [2, 4]]]}, expect: {y: [-2, -1, 0]}, reject: {y: [2, -1.0001, 0.001]}}
