# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceMean
extends: [reduce, summation, long-slices, reduction-chains]
rule: The mean along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceMean.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
meaning:
  terms: x
  y: (total - fmod(total, n)) // n if isinteger(T) else total / n
  # Each element may be divided first, or a running mean be kept, so neither zeros nor whole numbers add exactly.
  nonzero: n
corners:
  of-nothing:
    when: n == 0
    may_refuse: true
    readings:
      undefined: {why: The prose leaves the mean of no values undefined., undefined: true}
  integer-mean:
    when: isinteger(T) and total % n != 0
    readings:
      either-way: {why: No rounding rule is given., between: {y: [total // n, total // n + 1]}}
accuracy:
  unit: roundoff / n
  ulps: additions + 3
  typical: {float32: "sqrt(1.6 * n + (1.5 * maximum(drift(x, 1), n * drift(x, 1 / n)) / roundoff)**2) + 3"}
  floor: n * smallest(T) / 2
  source: TOSA dot products; WebNN div
examples:
  - {given: {x: [[1, 2], [3, 5]], axes: [1], keepdims: 0}, expect: {y: [1.5, 4]}}
