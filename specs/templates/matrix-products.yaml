# `a` has M rows of K elements, and `b` has K rows of N.
extends: widened
families:
  shapes:
    why: Vectors, matrices and batches each take their own path, and a square shape hides a transposition.
    main_dtypes: [float32]
    choices:
      ranks: &ranks
        matrices: {left: [M, K], right: [K, N]}
        vectors: {left: [K], right: [K]}
        vector-matrix: {left: [K], right: [K, N]}
        matrix-vector: {left: [M, K], right: [K]}
        batches: {left: [3, M, K], right: [3, K, N]}
        batch-matrix: {left: [2, 3, M, K], right: [K, N]}
        matrix-batch: {left: [M, K], right: [3, K, N]}
        batch-vector: {left: [3, M, K], right: [K]}
        vector-batch: {left: [K], right: [2, 3, K, N]}
        batch-of-one: {left: [3, M, K], right: [1, 1, K, N]}
        broadcast: {left: [2, 1, M, K], right: [3, K, N]}
        interleaved: {left: [2, 1, 3, M, K], right: [1, 2, 3, K, N]}
      sizes:
        unequal: {M: 2, K: 5, N: 7}
        square: {M: 3, K: 3, N: 3}
        one-row: {M: 1, K: 5, N: 7}
        one-column: {M: 7, K: 5, N: 1}
        one-term: {M: 5, K: 1, N: 4}
      data: [mixed, whole]
      forms:
        default: {}
        weights-left: {left_form: constant}
        weights-right: {right_form: constant}
    define:
      left_form: fed
      right_form: fed
      runs: 3 if count(left) == 1 or count(right) == 1 else 1  # these have few results
    inputs:
      a: {shape: left, pattern: data, form: left_form}
      b: {shape: right, pattern: data, form: right_form}
  empty:
    why: A product with no rows is empty, and one with no terms is all zeros.
    crossed: [weights]
    choices:
      T: [float32, float16, int32]
      ranks: *ranks
      sizes: {no-rows: {M: 0}, no-terms: {K: 0}, no-columns: {N: 0}}
      weights: [fed, constant]
    define: {M: 2, K: 3, N: 4}
    main_dtypes: [float32]
    require: [any(left == 0) or any(right == 0)]
    inputs:
      a: {shape: left}
      b: {shape: right, form: weights}
  empty-batch:
    why: A batch of no matrices broadcasts with a batch of one.
    choices:
      T: [float32, int64]
      batch: {both: [0], by-one: [1], by-matrix: []}
    inputs:
      a: {shape: [0, 2, 3]}
      b: {shape: [batch, 3, 4]}
  widths:
    why: Kernels work in blocks of a few rows and whole vectors, and treat what is left over apart.
    opsets: [newest]
    main_dtypes: [float32]
    choices:
      T: [floats, int32]
      M: [1, 2, 3, 5, 7, 13, 33]
      K: [3, 8, 15, 17, 64, 129, 259]
      N: [7, 8, 9, 16, 17, 31, 65]
      data: {mixed: {left_data: mixed, right_data: mixed}, exact: {left_data: exact, right_data: whole}}
      weights: [fed, constant]
    # Many terms of both signs cancel to less than what bfloat16 may round away.
    require: [&no_cancelling T != bfloat16 or left_data != mixed or K < 20]
    inputs:
      a: {shape: [M, K], pattern: left_data}
      b: {shape: [K, N], pattern: right_data, form: weights}
  long-sums:
    why: A narrow accumulator, narrow operands or a lost block of terms shows in a long contraction.
    opsets: [newest]
    choices:
      T: [floats, int32, int64]
      layout:
        matrices: {left: [19, K], right: [K, 17]}
        batches: {left: [3, 9, K], right: [3, K, 11]}
        one-row: {left: [1, K], right: [K, 131], K: 1031}
        matrix-vector: {left: [131, K], right: [K], K: 1031}
      data:
        mixed: {left_data: mixed, right_data: mixed}
        positive: {left_data: positive, right_data: positive, terms: 4099}
        sparse: {left_data: sparse, right_data: mixed}
        exact: {left_data: exact, right_data: whole}
      weights: [fed, constant]
    define: {terms: 1543, K: terms}
    require: [*no_cancelling]
    main_dtypes: [float32, float16]
    inputs:
      a: {shape: left, pattern: left_data}
      b: {shape: right, pattern: right_data, form: weights}
  large:
    why: A large product is split among threads.
    opsets: [newest]
    choices:
      T: [float32, float16]
      data: [mixed, whole]
      weights: [fed, constant]
    inputs:
      a: {shape: [131, 67], pattern: data}
      b: {shape: [67, 259], pattern: data, form: weights}
  special-values:
    why: A NaN or an infinity must reach its own row or column, even through a zero, and no other.
    opsets: [newest]
    choices:
      T: [floats]
      special: [with_nan, with_inf]
      first: {in-a: true, in-b: false}
      other: [mixed, sparse]
      weights: [fed, constant]
    main_dtypes: [float32]
    inputs:
      a: {shape: [5, 19], pattern: special if first else other}
      b: {shape: [19, 17], pattern: other if first else special, form: weights}
  wide-integers:
    why: Integers that pass through a float type lose their last bits.
    choices:
      T: [integers]
      weights: [fed, constant]
    inputs:
      a: {shape: [3, 5], fill: value * 2**(bits(T) - 9) + place + 1}
      b: {shape: [5, 7], pattern: whole, form: weights}
  dynamic:
    why: A compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16, int32]
      changing:
        rows: {M: size}
        terms: {K: size}
        columns: {N: size}
        batch: {batch: size}
        to-empty: {M: 3 * (run % 2 == 0)}
      weights: [fed, constant]
    define: {runs: 3, size: 1 + (4 + 13 * run) % 30, batch: 2, M: 3, K: 5, N: 7}
    require: [weights == fed or K == 5 and N == 7]
    inputs:
      a: {shape: [batch, M, K]}
      b: {shape: [K, N], form: weights}
  then-arithmetic:
    why: Optimisers fold a bias or a scale into the product.
    opsets: [newest]
    choices:
      T: [float32, float16, float64]
      next: [Add, Mul, Sub]
      batch: {matrix: [], batch: [2]}
      operand_shape: {by-row: [9], by-column: [9, 1], by-matrix: [9, 9], by-scalar: []}
      weights: [fed, constant]
    main_dtypes: [float32]
    inputs:
      a: {shape: [batch, 9, 19]}
      b: {shape: [19, 9], form: weights}
    after: [{op: next, inputs: {b: {shape: operand_shape, form: weights}}}]
  bias-then-activation:
    why: A product, a bias and an activation become one kernel.
    opsets: [newest]
    choices:
      T: [float32, float16]
      next: [Relu, Sigmoid, Tanh]
    inputs:
      a: {shape: [5, 19]}
      b: {shape: [19, 17], fill: value / 4, form: constant}
    after: [{op: Add, inputs: {b: {shape: [17], form: constant}}}, {op: next}]
  widened: &narrow {other_inputs: {shape: [19, 19]}}
  between-casts: *narrow
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      sizes:
        square: {M: 17, K: 17, N: 17}
        whole-blocks: {M: 16, K: 64, N: 32}
        rows1031: {M: 1031, K: 5, N: 3}
        terms1031: {M: 3, K: 1031, N: 5}
        columns1031: {M: 3, K: 5, N: 1031}
        one-row: {M: 1, K: 35, N: 259}
        one-column: {M: 259, K: 35, N: 1}
        all-long: {M: 67, K: 259, N: 67}
      batches:
        matrices: {left: [M, K], right: [K, N]}
        batches: {left: [3, M, K], right: [3, K, N]}
        batch-matrix: {left: [3, M, K], right: [K, N]}
        matrix-batch: {left: [M, K], right: [3, K, N]}
        broadcast: {left: [2, 1, M, K], right: [2, K, N]}
        batch67: {left: [67, M, K], right: [67, K, N]}
      weights: [fed, constant]
    require: ["left[0] != 67 or count(left) == 2 or M == 17"]
    inputs:
      a: {shape: left}
      b: {shape: right, form: weights}
