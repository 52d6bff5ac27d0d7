# yaml-language-server: $schema=spec.schema.json
format: 2
op: Gemm
extends: [contraction, scaled-products]
rule: alpha times the product of A and B, each transposed on request, plus beta times C.
source: https://onnx.ai/onnx/operators/onnx__Gemm.html
signatures:
  7: {T: [ieee-floats]}
  9: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  29: {T: [floats, int32, int64, uint32, uint64]}
inputs:
  A: T
  B: T
  C: {type: T, optional: true}
attributes:
  alpha: {type: float, default: 1}
  beta: {type: float, default: 1}
  transA: {type: int, default: 0}
  transB: {type: int, default: 0}
outputs: {y: T}
requires:
  B is a matrix, and before version 29 so is A: rank(B) == 2 and (rank(A) == 2 or version >= 29 and rank(A) > 0)
  the rows of A are as long as the columns of B: count(rows) == count(right)
  C is given before version 11: present(C) or version >= 11
  C broadcasts to the result: absent(C) or rank(broadcast(C, result_shape)) > 0
shapes: {y: result_shape}
meaning:
  # The prose transposes where the attribute "is non-zero", and in version 29 leaves a vector as it is.
  rows: move(A, -1, -2) if transA != 0 and rank(A) > 1 else A
  right: B if transB != 0 else move(B, 0, 1)
  result_shape: "[*shape(rows)[:-1], shape(right)[0]]"
  unscaled: reshape(rows, [*shape(rows)[:-1], 1, count(rows)])
  fractional: isinteger(T) and (alpha != floor(alpha) or present(C) and beta != floor(beta))
  in_integers: isinteger(T) and not fractional
  left: unscaled if alpha == 1 else (cast(alpha, int64) if in_integers else alpha) * unscaled
  # Version 29: "When beta is zero, C does not contribute to the result."
  bias: 0 if absent(C) or beta == 0 else (cast(beta, int64) if in_integers else beta) * C
  y: total
  # A factor may be rounded to T, and its product is rounded too.
  scalings: 2 * (alpha != 1 or present(C) and beta != 1)
  exactly: (whole or one_exact_term) and (T != float64 or scalings == 0)
  # The terms may be added up before alpha scales them, or after.
  headroom: 1 / abs(alpha) if 0 < abs(alpha) < 1 else 1
  large: anywhere(not mass * headroom <= highest(T))
  finite_left: where(isfinite(left), left, 0) * headroom
  worst_drift: drift(left, right) if alpha == 1 else maximum(drift(left, right), abs(alpha) * drift(unscaled, right))
  typical_error: sqrt(1.6 * nonzero + scalings + (1.5 * reshape(worst_drift, result_shape) / (u * mass))**2)
corners:
  zero-beta:
    until: 13
    when: beta == 0 and present(C) and anywhere(not isfinite(C))
    readings:
      blas: {why: "The prose names the BLAS routine, which does not read C when beta is 0."}
      formula: {why: "In the formula, 0 times an infinity or NaN is NaN.", set: {bias: 0 * C}}
  zero-alpha:
    when: alpha == 0 and anywhere(not isfinite(products))
    readings:
      formula: {why: "In the formula, 0 times an infinity or NaN is NaN."}
      blas:
        until: 13
        why: The prose names the BLAS routine, which reads neither A nor B when alpha is 0.
        set: {products: "broadcast(0, result_shape)"}
  fractional-factor:
    when: fractional and not (up or down)
    may_refuse: true
    readings:
      either-way:
        why: No rounding rule is given for an integer times a fraction, and there is no function body for it.
        between: {y: [floor(products) + floor(bias), ceil(products) + ceil(bias)]}
accuracy:
  unit: u * mass
  ulps: where(exactly, 0, roundings + scalings)
  folded: roundings + scalings + 2
  typical: {float32: typical_error}
  floor: underflow * maximum(abs(alpha), 1)
  source: TOSA dot products
examples:
  - given: {A: [[1, 2], [3, 4]], B: [[5, 6], [7, 8]], C: [1, 2], alpha: 2, beta: 100, transB: 1}
    expect: {y: [[134, 246], [178, 306]]}
    reject: {y: [[138, 446], [278, "above(306, T)"]]}
  - {given: {A: [[1, 2], [3, 4]], B: [[1], [10]], transA: 2}, expect: {y: [[31], [42]]}, reject: {y: [[21], [43]]}}
  - {given: {A: [1, 2], B: [[1], [10]], C: nan, beta: 0, transA: 1}, expect: {y: [21]}, reject: {y: [nan]}}
  - {types: {T: int64}, given: {A: [[2**53 + 1]], B: [[1]], alpha: 3}, expect: {y: [[3 * 2**53 + 3]]}}
