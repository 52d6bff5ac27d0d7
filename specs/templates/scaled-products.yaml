# After `transA` and `transB`, `A` has M rows of K elements, and `B` has K rows of N.
extends: widened
families:
  attributes:
    why: Each transposition, factor and shape of C takes its own path, and a square shape hides a transposition.
    main_dtypes: [float32]
    choices:
      transA: [null, 0, 1]
      transB: [null, 0, 1]
      alpha: [null, 1, 2, -0.3]
      beta: [null, 1, 0, -3, 0.7]
      addend:
        default: null
        by-scalar: []
        by-len1: [1]
        by-1x1: [1, 1]
        by-vector: [N]
        by-row: [1, N]
        by-column: [M, 1]
        by-matrix: [M, N]
      sizes:
        unequal: {M: 2, K: 5, N: 7}
        square: {M: 3, K: 3, N: 3}
        one-row: {M: 1, K: 5, N: 7}
        one-column: {M: 7, K: 5, N: 1}
        one-term: {M: 5, K: 1, N: 4}
      data: [mixed, whole]
      weights: [fed, constant]
    define: &shapes
      left: "[K, M] if present(transA) and transA != 0 else [M, K]"
      right: "[N, K] if present(transB) and transB != 0 else [K, N]"
    require:
      - &has_addend version >= 11 or present(addend)
      - isfloat(T) or absent(alpha) or alpha > 0
      - isfloat(T) or absent(beta) or beta != 0.7 and (beta >= 0 or not isunsigned(T))
    inputs: &operands
      A: {shape: left, pattern: data}
      B: {shape: right, pattern: data, form: weights}
      C: {shape: addend, pattern: data, form: weights, when: present(addend)}
  shortcuts:
    why: One row or column has kernels of its own for each pair of transpositions, which must still scale and add C.
    opsets: [13]
    crossed: [transA, transB, sizes]
    choices:
      T: [float32]
      transA: [0, 1]
      transB: [0, 1]
      sizes: {one-row: {M: 1, K: 5, N: 5}, one-column: {M: 5, K: 5, N: 1}, square: {M: 5, K: 5, N: 5}}
      factors: {default: {}, scaled: {alpha: 2, beta: -3}}
      addend: {default: null, by-vector: [N], by-column: [M, 1]}
      weights: [fed, constant]
    define: {<<: *shapes, data: whole}
    inputs: *operands
  transposed:
    why: Every version and dtype has a kernel for each pair of transpositions, and any number but 0 asks for one.
    crossed: [version, T]
    strength: 1
    choices:
      transposed:
        neither: {transA: 0, transB: 0}
        first: {transA: 1, transB: 0}
        second: {transA: 0, transB: 1}
        both: {transA: 2, transB: -1}
      weights: [fed, constant]
    define: {<<: *shapes, M: 3, K: 4, N: 5, addend: [N], data: whole, alpha: 2, beta: 3}
    inputs: *operands
  any-rank:
    why: From version 29 on, A may be a vector or a batch, and only its last two axes are transposed.
    opsets: [29]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int32]
      batch: {vector: null, batch: [3], batches: [2, 3], no-batch: [0]}
      transA: [null, 1]
      transB: [null, 1]
      addend: {default: null, by-vector: [N], by-column: [leading, 1], by-all: [leading, N]}
      sizes: {unequal: {M: 2, K: 5, N: 7}, square: {M: 3, K: 3, N: 3}}
      weights: [fed, constant]
    define:
      <<: *shapes
      rows: "[K] if absent(batch) else [*batch, *left]"
      leading: "[] if absent(batch) else [*batch, M]"
      data: whole
      alpha: 2
    inputs: {<<: *operands, A: {shape: rows, pattern: data}}
  widths:
    why: Kernels pack blocks of rows and whole vectors, and must scale and add C once however many blocks there are.
    opsets: [22]
    main_dtypes: [float32]
    choices:
      T: [floats]
      M: [1, 2, 5, 13, 33]
      K: [3, 17, 64, 259]
      N: [1, 7, 16, 17, 65]
      transA: [0, 1]
      transB: [0, 1]
      factors: {default: {}, scaled: {alpha: 0.75, beta: -2}}
      addend: {default: null, by-vector: [N], by-matrix: [M, N]}
      data: [mixed, whole]
      weights: [fed, constant]
    define: *shapes
    # Many terms of both signs cancel to less than what bfloat16 may round away.
    require: [T != bfloat16 or K < 20 and M * N > 30]
    inputs: *operands
  long-sums:
    why: A narrow accumulator, narrow operands or a lost block of terms shows in a long contraction.
    opsets: [22]
    main_dtypes: [float32]
    choices:
      T: [floats, int32]
      sizes: {matrices: {M: 9, K: 1543, N: 17}, one-row: {M: 1, K: 1031, N: 67}, threaded: {M: 131, K: 67, N: 131}}
      transA: [0, 1]
      transB: [0, 1]
      factors: {default: {}, scaled: {alpha: -1, beta: 2}}
      data:
        mixed: {left_data: mixed, right_data: mixed}
        positive: {left_data: positive, right_data: positive}
        exact: {left_data: exact, right_data: whole}
      weights: [fed, constant]
    define: *shapes
    require: [T != bfloat16 or left_data != mixed]
    inputs:
      A: {shape: left, pattern: left_data, along: [-1 - transA]}
      B: {shape: right, pattern: right_data, form: weights}
      C: {shape: [N], pattern: right_data, form: weights}
  empty:
    why: A product with no rows is empty, and one with no terms leaves beta times C.
    crossed: [sizes]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int32]
      sizes: {no-rows: {M: 0}, no-terms: {K: 0}, no-columns: {N: 0}}
      transA: [0, 1]
      transB: [0, 1]
      beta: [null, 0, 2]
      addend: {default: null, by-vector: [N], by-matrix: [M, N]}
      weights: [fed, constant]
    define: {<<: *shapes, M: 2, K: 3, N: 4, data: whole}
    require: [*has_addend]
    inputs: *operands
  special-values:
    why: A NaN or an infinity must reach its own row or column and no other, unless its factor is 0.
    opsets: [22, 29]
    main_dtypes: [float32]
    choices:
      T: [floats]
      special: [with_nan, with_inf]
      where_it_is: {in-a: 0, in-b: 1, in-c: 2}
      factors: {default: {}, negative: {alpha: -2, beta: -1}, alpha0: {alpha: 0}, beta0: {beta: 0}}
      weights: [fed, constant]
    inputs:
      A: {shape: [5, 19], pattern: special if where_it_is == 0 else sparse}
      B: {shape: [19, 17], pattern: special if where_it_is == 1 else mixed, form: weights}
      C: {shape: [5, 17], pattern: special if where_it_is == 2 else mixed, form: weights}
  wide-integers:
    why: Integers that pass through a float type, as alpha and beta are, lose their last bits.
    opsets: [22, 29]
    choices:
      T: [integers]
      weights: [fed, constant]
    inputs:
      A: {shape: [3, 5], fill: value * 2**(bits(T) - 10) + place + 1}
      B: {shape: [5, 7], pattern: whole, form: weights}
      C: {shape: [7], fill: value * 2**(bits(T) - 6) + place + 1, form: weights}
  fractions-of-integers:
    why: A factor that is converted to the integer type first loses its fraction.
    opsets: [22, 29]
    choices:
      T: [int32, uint64]
      factors: {alpha: {alpha: 0.5}, beta: {beta: 2.5}}
    other_inputs: {shape: [5, 5], pattern: positive}
    inputs: {C: {shape: [5], pattern: positive, fill: 8 * value + 1}}
  constant-rows:
    why: Weights may be the first operand too, and C may be fed beside constant weights.
    opsets: [22]
    choices:
      T: [float32, float16]
      transA: [0, 1]
      transB: [0, 1]
      forms: {default: {left_form: constant, right_form: fed}, fed-addend: {left_form: fed, right_form: constant}}
    define: {<<: *shapes, M: 5, K: 5, N: 5, alpha: 0.3, beta: 2, runs: 2}
    inputs:
      A: {shape: left, form: left_form}
      B: {shape: right, form: right_form}
      C: {shape: [M, 1]}
  dynamic:
    why: A compiled program must not remember the sizes of an earlier run.
    opsets: [22]
    choices:
      T: [float32, float16]
      changing: {rows: {M: size}, terms: {K: size}, columns: {N: size}, to-empty: {M: 3 * (run % 2 == 0)}}
      transA: [0, 1]
      transB: [0, 1]
      weights: [fed, constant]
    define: {<<: *shapes, runs: 3, size: 1 + (4 + 13 * run) % 30, M: 3, K: 5, N: 7, addend: [N], data: mixed}
    require: [weights == fed or K == 5 and N == 7]
    inputs: *operands
  then-arithmetic:
    why: Optimisers make a later operand the C of a Gemm, and must mind its beta and the C that it has.
    opsets: [22]
    main_dtypes: [float32]
    choices:
      T: [float32, float16]
      next: [Add, Sub, Mul]
      operand_shape: {then-row: [9], then-column: [9, 1], then-matrix: [9, 9]}
      addend: {default: null, by-vector: [9]}
      factors: {default: {}, scaled: {alpha: 2, beta: 0.5}, beta0: {beta: 0}}
      weights: [fed, constant]
    define: {left: [9, 19], right: [19, 9], data: mixed}
    inputs: *operands
    after: [{op: next, inputs: {b: {shape: operand_shape, form: weights}}}]
  then-activation:
    why: A Gemm and an activation become one kernel, in which both have an alpha.
    opsets: [22]
    choices:
      T: [float32, float16]
      next: [Relu, LeakyRelu, Elu, HardSigmoid, Sigmoid, Tanh]
      factors: {default: {}, scaled: {alpha: 0.75, beta: -2}}
    define: {left: [5, 7], right: [7, 17], addend: [17], data: mixed, weights: constant}
    inputs: *operands
    after: [{op: next}]
  widened: &narrow {other_inputs: {shape: [19, 19]}}
  between-casts: *narrow
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [22]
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
      transA: [0, 1]
      transB: [0, 1]
      alpha: [null, -0.75]
      beta: [null, 0, 2.5]
      addend: {default: null, by-scalar: [], by-vector: [N], by-column: [M, 1], by-matrix: [M, N]}
      weights: [fed, constant]
    define: {<<: *shapes, data: mixed}
    inputs: *operands
