# yaml-language-server: $schema=spec.schema.json
format: 2
op: Einsum
extends: contraction
rule: The product of the operands, summed over every label of the equation that the result lacks.
source: https://onnx.ai/onnx/operators/onnx__Einsum.html
signatures:
  12: {T: [ieee-floats, integers]}
  28: {T: [numbers]}
inputs:
  x: {type: T, variadic: true}
attributes:
  equation: {type: string, required: true}
outputs: {y: T}
requires:
  the equation fits the operands: length(factors) > 0
shapes: {y: result_shape}
meaning:
  # "output[output-term] = reduce-sum( input1[term1] * input2[term2] )"
  factors: einsum_factors(equation, x)
  left: factors[0] if length(x) < 3 else product(factors[:-1])
  right: factors[-1] if length(x) > 1 else broadcast(1, [count(left)])
  result_shape: broadcast_shapes(shape(left)[:-1], shape(right)[:-1])
  bias: 0
  y: total
  # Operands may be contracted pair by pair, in any order, and each partial result is rounded.
  further: 2 * maximum(length(x) - 2, 0)
  # A product of three numbers may be whole although that of two of them is not.
  exactly: (whole or one_exact_term) and (length(x) < 3 or T != float64 and whole) or only_moves
  only_moves: length(x) == 1 and count(left) == 1
  # An operand that lacks a summed label is repeated along it, so that label may be summed before it is multiplied in.
  factored: >
    length(x) > 2 or length(x) == 2
    and (prod(shape(left))[0] > prod(shape(x[0]))[0] or prod(shape(right))[0] > prod(shape(x[1]))[0])
corners:
  factored-infinity:
    when: factored and (anywhere(isinf(left)) or anywhere(isinf(right)))
    readings:
      undefined:
        why: No order is given, and an infinity times a sum differs from the sum of its products with both signs.
        undefined: true
accuracy:
  unit: u * mass
  ulps: where(exactly, 0, roundings + further)
  folded: roundings + further + 2
  typical: {float32: typical_error + further}
  floor: 0 if only_moves else underflow * (1 + further)
  source: TOSA dot products
families:
  one-operand:
    why: With one operand, an equation transposes, takes diagonals and sums, each by a path of its own.
    main_dtypes: [float32]
    choices:
      form:
        same: {equation: "'ij->ij'", first: [I, J]}
        transposed: {equation: "'ij->ji'", first: [I, J]}
        rotated: {equation: "'ijk->kij'", first: [I, J, K]}
        implicit-same: {equation: "'ij'", first: [I, J]}
        implicit-sorted: {equation: "'kij'", first: [K, I, J]}
        capitals-first: {equation: "'aZA'", first: [I, J, K]}
        scalar: {equation: "'->'", first: []}
        total: {equation: "'ij->'", first: [I, J]}
        row-sums: {equation: "'ij->i'", first: [I, J]}
        column-sums: {equation: "'ij->j'", first: [I, J]}
        sum-transposed: {equation: "'ijk->ki'", first: [I, J, K]}
        diagonal: {equation: "'ii->i'", first: [I, I]}
        trace: {equation: "'ii'", first: [I, I]}
        far-diagonal: {equation: "'iji->ji'", first: [I, J, I]}
        first-diagonal: {equation: "'iij->ij'", first: [I, I, J]}
        long-diagonal: {equation: "'iii->i'", first: [I, I, I]}
        two-diagonals: {equation: "'ijij->ji'", first: [I, J, I, J]}
        partial-trace: {equation: "'iji'", first: [I, J, I]}
        batch-diagonal: {equation: "'...ii ->...i'", first: [J, K, I, I]}
        batch-transposed: {equation: "'...ij->...ji'", first: [K, I, J]}
        ellipsis-moved: {equation: "'i...j->j...i'", first: [I, K, 2, J]}
        implicit-ellipsis: {equation: "'j...i'", first: [J, K, I]}
        only-ellipsis: {equation: "'...'", first: [I, J]}
      sizes: {unequal: {I: 2, J: 5, K: 3}, square: {I: 3, J: 3, K: 3}, ones: {I: 3, J: 1, K: 4}}
      data: [mixed, whole]
      T: &usual [float32, float16, int64]
    crossed: [version]
    require:
      - &few T == float32 or I == 2 and data == whole  # other dtypes take the same paths
      - &fewer version == 12 or T == float32 and I == 2 and data == whole  # as does the version that only adds one
    inputs: {x: {count: 1, shape: first, pattern: data}}
  two-operands:
    why: A runtime turns each equation into transpositions and a matrix product, and square shapes hide a wrong one.
    main_dtypes: [float32]
    choices:
      form:
        matrices: {equation: "'ij,jk->ik'", first: [I, J], second: [J, K]}
        transposed-first: {equation: "'ji,jk->ik'", first: [J, I], second: [J, K]}
        transposed-second: {equation: "'ij,kj->ik'", first: [I, J], second: [K, J]}
        transposed-result: {equation: "'ij,jk->ki'", first: [I, J], second: [J, K]}
        implicit: {equation: "'ij,jk'", first: [I, J], second: [J, K]}
        implicit-sorted: {equation: "'kj,ji'", first: [K, J], second: [J, I]}
        capitals: {equation: "'aA,AZ'", first: [I, J], second: [J, K]}
        spaces: {equation: "' i j , j k -> i k '", first: [I, J], second: [J, K]}
        inner: {equation: "'i,i'", first: [I], second: [I]}
        outer: {equation: "'i,j->ji'", first: [I], second: [J]}
        by-scalar: {equation: "',ij->ij'", first: [], second: [I, J]}
        matrix-vector: {equation: "'ij,j->i'", first: [I, J], second: [J]}
        elementwise: {equation: "'ij,ji->ij'", first: [I, J], second: [J, I]}
        row-products: {equation: "'ij,ij->i'", first: [I, J], second: [I, J]}
        two-sums: {equation: "'ijk,kjl->il'", first: [I, J, K], second: [K, J, L]}
        lone-sums: {equation: "'ij,kl->il'", first: [I, J], second: [K, L]}
        product-summed: {equation: "'ij,jk->k'", first: [I, J], second: [J, K]}
        diagonal: {equation: "'iij,jk->ik'", first: [I, I, J], second: [J, K]}
        summed-diagonal: {equation: "'ij,kjj->ik'", first: [I, J], second: [K, J, J]}
        batches: {equation: "'lij,ljk->lik'", first: [L, I, J], second: [L, J, K]}
        batch-last: {equation: "'ijl,jkl->ikl'", first: [I, J, L], second: [J, K, L]}
        attention: {equation: "'bilj,bklj->blik'", first: [2, I, L, J], second: [2, K, L, J]}
        ellipsis: {equation: "'...ij,...jk->...ik'", first: [2, L, I, J], second: [2, L, J, K]}
        ellipsis-broadcast: {equation: "'...ij,...jk'", first: [2, 1, I, J], second: [1, L, J, K]}
        ellipsis-in-one: {equation: "'i...j,jk->k...i'", first: [I, L, J], second: [J, K]}
        empty-ellipsis: {equation: "'...ij,...jk->...ik'", first: [I, J], second: [J, K]}
      sizes: &sizes
        unequal: {I: 2, J: 5, K: 3, L: 4}
        square: {I: 3, J: 3, K: 3, L: 3}
        ones: {I: 3, J: 1, K: 4, L: 1}
      data: [mixed, whole]
      T: *usual
      weights: [fed, constant]
    crossed: [version]
    require: [*few, *fewer]
    inputs:
      x: &pair {shape: first if operand == 0 else second, pattern: data, form: fed if operand == 0 else weights}
  more-operands:
    why: Operands are contracted pair by pair, and a label must last until its final use.
    main_dtypes: [float32]
    choices:
      form:
        chain: {equation: "'ij,jk,kl->il'", first: [I, J], second: [J, K], third: [K, L]}
        bilinear: {equation: "'ij,ljk,ik->il'", first: [I, J], second: [L, J, K], third: [I, K]}
        shared-by-all: {equation: "'ij,kj,lj'", first: [I, J], second: [K, J], third: [L, J]}
        skipping: {equation: "'ij,kl,jk->li'", first: [I, J], second: [K, L], third: [J, K]}
        outer: {equation: "'i,j,k->kij'", first: [I], second: [J], third: [K]}
        lone-sum-first: {equation: "'ijk,kl,lm->im'", first: [I, J, K], second: [K, L], third: [L, 2]}
        lone-sum-between: {equation: "'ij,jkl,lm->im'", first: [I, J], second: [J, K, L], third: [L, 2]}
        lone-sums-last: {equation: "'ijk,kl,lmn->ijl'", first: [I, J, K], second: [K, L], third: [L, 2, 3]}
        all-summed: {equation: "'ij,jk,ki->'", first: [I, J], second: [J, K], third: [K, I]}
        four: {equation: "'ij,jk,kl,lm->mi'", first: [I, J], second: [J, K], third: [K, L], operands: 4}
      sizes: *sizes
      data: [mixed, whole]
      T: [ieee-floats, int32, int64]
    define: {operands: 3}
    crossed: [version]
    require: [*few, *fewer]
    inputs:
      x:
        count: operands
        shape: first if operand == 0 else second if operand == 1 else third if operand == 2 else [L, 6]
        pattern: data
  dtypes:
    why: Each version has kernels for each dtype.
    crossed: [version, T]
    choices:
      form:
        matrices: {equation: "'ij,jk->ki'", first: [3, 5], second: [5, 4]}
        diagonal-sums: {equation: "'iij->i'", first: [3, 3, 5], operands: 1}
    define: {operands: 2, second: []}
    inputs: {x: {count: operands, shape: first if operand == 0 else second, pattern: whole}}
  wide-integers:
    why: Integers that pass through a float type lose their last bits.
    choices:
      T: [int32, int64, uint32, uint64]
    define: {equation: "'ij,kj->ik'"}
    inputs: {x: {shape: [3, 5], fill: value * 2**(bits(T) - 11) + place + 1 if operand == 0 else value}}
  long-sums:
    why: A narrow accumulator or a lost block of terms shows in a long contraction, and a large one is split among threads.
    opsets: [22]
    main_dtypes: [float32]
    choices:
      T: [ieee-floats]
      form:
        matrices: {equation: "'ij,kj->ik'", first: [9, 1543], second: [17, 1543]}
        two-sums: {equation: "'ijk,jkl->li'", first: [9, 33, 35], second: [33, 35, 7]}
        row-products: {equation: "'ij,ij->i'", first: [33, 1031], second: [33, 1031]}
        batches: {equation: "'bij,bjk->bik'", first: [5, 67, 33], second: [5, 33, 65]}
      data: [mixed, positive, whole]
      weights: [fed, constant]
    inputs: {x: *pair}
  special-values:
    why: A NaN or an infinity must reach its own row or column, and no other.
    opsets: [22]
    choices:
      T: [ieee-floats]
      special: [with_nan, with_inf]
      place_of_it: {in-first: 0, in-second: 1}
    define: {equation: "'ij,kj->ki'"}
    inputs: {x: {shape: [5 + operand, 19], pattern: special if operand == place_of_it else sparse}}
  changing:
    why: An empty sum is 0, and a compiled program must not remember the sizes of an earlier run.
    opsets: [22]
    choices:
      T: [float32, int64]
      form:
        matrices: {equation: "'ij,jk->ki'", first: [I, J], second: [J, 4]}
        lone-sum: {equation: "'ij,k->ik'", first: [I, J], second: [4]}
      sizes: {no-rows: {I: 0}, no-terms: {J: 0}, dynamic: {I: 1 + 2 * run, J: 9 - 3 * run, runs: 3}}
    define: {I: 2, J: 3, data: whole, weights: fed}
    inputs: {x: *pair}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [22]
    crossed: [form, sizes]
    strength: 1
    choices:
      T: [float32]
      form:
        transposed-result: {equation: "'ij,jk->ki'", first: [I, J], second: [J, K]}
        implicit-sorted: {equation: "'kj,ij'", first: [K, J], second: [I, J]}
        batch-last: {equation: "'ijl,jkl->ikl'", first: [I, J, 2], second: [J, K, 2]}
        attention: {equation: "'bilj,bklj->blik'", first: [2, I, 3, J], second: [2, K, 3, J]}
        ellipsis-broadcast: {equation: "'...ij,...jk'", first: [2, 1, I, J], second: [1, 3, J, K]}
        product-summed: {equation: "'ij,jk->k'", first: [I, J], second: [J, K]}
      sizes: {rows259: {I: 259, J: 5, K: 3}, terms259: {I: 3, J: 259, K: 5}, columns259: {I: 3, J: 5, K: 259}}
      weights: [fed, constant]
    define: {data: mixed}
    inputs: {x: *pair}
examples:
  - given: {x1: [[1, 2], [3, 4]], x2: [[5, 6], [7, 8]], equation: "'kj,ji'"}
    expect: {y: [[19, 43], [22, 50]]}
    reject: {y: [[23, 22], [43, "above(50, T)"]]}
  - {given: {x1: [[1, 2], [3, 4]], equation: "'ii'"}, expect: {y: 5}, reject: {y: 10}}
  - {given: {x1: [[1, 2, 3]], equation: "'aB'"}, expect: {y: [[1], [2], [3]]}}
  - {given: {x1: [1, 2], x2: [3, 4], x3: [[1, 0], [0, 10]], equation: "'i,j,ij->'"}, expect: {y: 83}}
