# yaml-language-server: $schema=spec.schema.json
format: 2
op: GroupedMatMul
extends: contraction
rule: Each row of x times the matrix of each group that it selects, plus that group's bias.
source: https://onnx.ai/onnx/operators/onnx__GroupedMatMul.html
signatures:
  29: {T: [floats], Tind: [int32, int64]}
inputs:
  x: T
  W: T
  group_indices: Tind
  B: {type: T, optional: true}
attributes:
  transB: {type: int, default: 0}
outputs: {y: T}
requires:
  x and group_indices are matrices with the same rows: rank(x) == rank(group_indices) == 2 and shape(x)[0] == shape(group_indices)[0]
  W has a matrix for each group, which fits the rows of x: rank(W) == 3 and count(x) == count(right)
  B has a row for each group: absent(B) or rank(B) == 2 and not anywhere(shape(B) != shape(right)[:2])
shapes: {y: "[*shape(group_indices), shape(right)[1]]"}
meaning:
  # "output[m, i] = input[m] @ weights[group_indices[m, i]]". Every row meets every group, and the results are then
  # picked, since a copy of the weights for each selection would not fit in memory.
  groups: shape(W)[0]
  left: reshape(x, [shape(x)[0], 1, 1, count(x)])
  right: W if transB != 0 else move(W, 1, 2)
  result_shape: "[shape(x)[0], *shape(right)[:2]]"
  bias: B if present(B) else 0
  picks: grid(shape(group_indices), 0) * groups + group_indices
  listed: "[shape(x)[0] * groups, shape(right)[1]]"
  y: take(reshape(total, listed), picks, 0)
corners:
  past-float64: {when: T == float64 and anywhere(up or down)}
  integer-overflow: null
  group-out-of-range:
    when: anywhere(not 0 <= group_indices < groups)
    may_refuse: true
    readings:
      undefined: {why: "\"the behavior is undefined for such inputs\"", undefined: true}
accuracy:
  unit: take(reshape(u * mass, listed), picks, 0)
  ulps: take(reshape(where(exactly, 0, roundings), listed), picks, 0)
  folded: take(reshape(roundings + 2, listed), picks, 0)
  typical: {float32: "take(reshape(typical_error, listed), picks, 0)"}
  floor: take(reshape(underflow, listed), picks, 0)
  source: TOSA dot products
families:
  selections:
    why: Kernels sort the rows by group and must put them back, and square matrices hide a transposition.
    main_dtypes: [float32]
    choices:
      transB: [null, 0, 1, 2]
      sizes: {unequal: {M: 6, K: 5, N: 7}, square: {M: 4, K: 4, N: 4}, one-row: {M: 1, K: 3, N: 9}}
      selection: {top1: {S: 1}, top2: {S: 2}, repeated: {S: 5}}
      experts: {one-group: {G: 1}, four-groups: {G: 4}, unused-groups: {G: 33}}
      biased: [false, true]
      data: [mixed, whole]
      weights: [constant, fed]
    define: &matrices
      right: "[G, N, K] if present(transB) and transB != 0 else [G, K, N]"
    inputs: &operands
      x: {shape: [M, K], pattern: data}
      W: {shape: right, pattern: data, form: weights}
      group_indices: {role: index, size: G, pattern: positive, shape: [M, S]}
      B: {shape: [G, N], pattern: data, form: weights, when: biased}
  long-sums:
    why: A narrow accumulator shows in a long contraction, and many rows are split among threads.
    choices:
      Tind: [int64]
      transB: [0, 1]
      sizes: {long: {M: 7, K: 1031, N: 17}, many-rows: {M: 67, K: 33, N: 31}}
      data: [positive, mixed]
      weights: [constant, fed]
    define: {<<: *matrices, G: 3, S: 2, biased: true}
    require: [T != bfloat16 or data == positive]
    inputs: *operands
  special-values:
    why: A NaN or an infinity in one group must not reach a row that selects another.
    choices:
      T: [float32, float16]
      special: [with_nan, with_inf]
    inputs:
      x: {shape: [9, 5]}
      W: {shape: [3, 5, 4], pattern: special}
      group_indices: {role: index, size: 3, pattern: positive, shape: [9, 1]}
  changing:
    why: No rows or no selections give an empty result, no terms leave the bias, and sizes may change from run to run.
    choices:
      T: [float32]
      sizes: {no-rows: {M: 0}, no-selections: {S: 0}, no-terms: {K: 0}, dynamic: {M: 1 + 3 * run, runs: 3}}
      weights: [constant, fed]
    define: {<<: *matrices, M: 3, K: 4, N: 5, G: 3, S: 2, transB: null, biased: true, data: whole}
    inputs: *operands
examples:
  - given: {x: [[1, 10]], W: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]], group_indices: [[1, 0]], B: [[100, 100], [0, 0]]}
    expect: {y: [[[75, 86], [131, 142]]]}
    reject: {y: [[[65, 87], [31, 42]]]}
