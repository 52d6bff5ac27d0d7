# The product of `a` and `b` less their zero points, as `total`, with a vector taken as one row or one column.
requires:
  neither operand is a scalar: rank(a) > 0 and rank(b) > 0
  the rows of a are as long as the columns of b: shape(rows)[-1] == shape(columns)[-2]
  a has one zero point, or one for each row: rank(broadcast(a_zero, [*shape(rows)[:-1], 1])) > 0
  b has one zero point, or one for each column: >
    rank(broadcast(b_zero, [*shape(columns)[:-2], 1, shape(columns)[-1]])) > 0
shapes: {y: result_shape}
meaning:
  rows: a if rank(a) > 1 else reshape(a, [1, *shape(a)])
  columns: b if rank(b) > 1 else reshape(b, [*shape(b), 1])
  batch: broadcast_shapes(shape(a)[:-2], shape(b)[:-2])
  result_shape: "[*batch, *shape(a)[-2:-1], *(shape(b)[-1:] if rank(b) > 1 else [])]"
  total_shape: "[*batch, shape(rows)[-2], shape(columns)[-1]]"
  # A list of M numbers goes down the rows of a, and does not broadcast along them.
  a_zero: >
    0 if absent(a_zero_point)
    else reshape(a_zero_point, [*shape(a_zero_point), 1]) if rank(a_zero_point) == 1 else a_zero_point
  b_zero: b_zero_point if present(b_zero_point) else 0
  left: reshape(rows - a_zero, [*shape(rows)[:-1], 1, shape(rows)[-1]])
  right: reshape(move(columns - b_zero, -1, -2), [*shape(columns)[:-2], 1, shape(columns)[-1], shape(columns)[-2]])
  total: reshape(contract(left, right), total_shape)
# `a` has M rows of K elements, and `b` has K rows of N. The fills wrap, and so cover the whole of an integer dtype.
families:
  shapes:
    why: Vectors, matrices and batches each take their own path, and a square shape hides a transposition.
    choices:
      ranks:
        matrices: {left: [M, K], right: [K, N]}
        vectors: {left: [K], right: [K]}
        vector-matrix: {left: [K], right: [K, N]}
        matrix-vector: {left: [M, K], right: [K]}
        batches: {left: [3, M, K], right: [3, K, N]}
        batch-matrix: {left: [2, 3, M, K], right: [K, N]}
        matrix-batch: {left: [M, K], right: [3, K, N]}
        broadcast: {left: [2, 1, M, K], right: [3, K, N]}
      sizes:
        unequal: {M: 2, K: 5, N: 7}
        square: {M: 3, K: 3, N: 3}
        one-row: {M: 1, K: 5, N: 7}
        one-column: {M: 7, K: 5, N: 1}
        one-term: {M: 5, K: 1, N: 4}
        no-rows: {M: 0, K: 3, N: 4}
        no-terms: {M: 2, K: 0, N: 4}
      groups:
        per-tensor: {}
        lists-of-one: {a_groups: [1], b_groups: [1]}
        per-column: {b_groups: by_column}
        per-row: {a_groups: by_row}
        per-row-and-column: {a_groups: by_row, b_groups: by_column}
      offsets: &offsets {centred: 0, a-from-zero: 1, one-sided: 2}
      weights: [constant, fed]
    define:
      a_groups: []
      b_groups: []
      by_row: "[M] if count(left) == 2 else [*left[:-1], 1] if count(left) > 2 else []"
      by_column: "[N] if count(right) == 2 else [*right[:-2], 1, N] if count(right) > 2 else []"
      runs: 3 if count(left) == 1 or count(right) == 1 else 1  # these have few results
    inputs: &inputs
      a: {shape: left, pattern: varied, fill: 37 * value + 11 * place + 91 * row}
      b: {shape: right, pattern: varied, fill: 37 * value + 11 * place + 91 * row, form: weights}
      a_zero_point: {shape: a_groups, form: weights, fill: lowest(T1) + (value + 126 if offsets == 0 else abs(value))}
      b_zero_point: {shape: b_groups, form: weights, fill: highest(T2) - (value + 125 if offsets < 2 else abs(value))}
  widths:
    why: Kernels work in blocks of a few rows and whole vectors, pair up the terms, and treat what is left over apart.
    choices:
      M: [1, 2, 5, 7, 33]
      K: [3, 8, 17, 64, 131, 1031]
      N: [7, 8, 16, 17, 33, 65]
      b_groups: &columns {per-tensor: [], per-column: [N]}
      offsets: *offsets
      weights: [constant, fed]
    crossed: [T1, T2]
    define: &matrices {left: [M, K], right: [K, N], a_groups: []}
    inputs: *inputs
  large:
    why: A large product is split among threads, and a compiled program must not remember an earlier run.
    choices:
      sizes:
        threads: {M: 131, K: 67, N: 131}
        long: {M: 5, K: 4099, N: 9}
        dynamic: {M: 1 + 7 * run, K: 19, N: 9, runs: 3}
      b_groups: *columns
      offsets: *offsets
      weights: [constant, fed]
    define: {<<: *matrices, runs: 1}
    inputs: *inputs
  extremes:
    why: Two large products overflow 16 bits, and a thousand are past what float32 holds.
    choices:
      K: [2, 19, 1031]
      a_high: {a-high: true, a-low: false}
      b_high: {b-high: true, b-low: false}
      far: {zeros0: false, zeros-far: true}
      weights: [constant, fed]
    crossed: [T1, T2]
    require: [far or (a_high or T1 == int8) and (b_high or T2 == int8)]
    inputs:
      a: {shape: [5, K], fill: highest(T1) - abs(value) if a_high else lowest(T1) + abs(value)}
      b: {shape: [K, 17], fill: highest(T2) - abs(value) if b_high else lowest(T2) + abs(value), form: weights}
      a_zero_point: {fill: 0 if not far else lowest(T1) if a_high else highest(T1), form: weights}
      b_zero_point: {fill: 0 if not far else lowest(T2) if b_high else highest(T2), form: weights}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    crossed: [T1, T2]
    choices:
      sizes: {rows259: {M: 259, K: 5, N: 3}, terms259: {M: 3, K: 259, N: 5}, columns259: {M: 3, K: 5, N: 259}}
      batch: {matrices: [], batch-matrix: [2]}
      b_groups: *columns
      offsets: *offsets
      weights: [constant, fed]
    define: {<<: *matrices, left: [batch, M, K]}
    inputs: *inputs
