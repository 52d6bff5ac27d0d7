# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceLogSumExp
extends: [reduce, roundoff, softmax-slices]
rule: The logarithm of the sum of exponentials along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceLogSumExp.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
  28: {T: [floats]}
lowest_opset: 7
meaning:
  n: count(x)
  nonzero: n
  shift: where(isfinite(largest(x)), midpoint(largest(x)), 0)
  total: sum(exp(x - shift))
  y: shift + log(total)
  # The relative error of `total` in units of u: its additions, each exp, and the rounding of each exp's argument.
  total_error: additions + 2 + sum(where(x - shift > -800, abs(x - shift) * exp(x - shift), 0)) / total
corners:
  integer-result:
    when: isinteger(T) and n > 0
    readings:
      either-way:
        why: No rounding rule is given, and the function body computes in float64.
        between: {y: [floor(y - abs(y) * 2**-50), ceil(y + abs(y) * 2**-50)]}
  integer-overflow:
    when: isinteger(T) and not lowest(T) < y - abs(y) * 2**-50 <= y + abs(y) * 2**-50 < highest(T)
    readings:
      undefined: {why: Nothing is said of a result that the integer type cannot hold., undefined: true}
accuracy:
  ulps: 2 * n + 18 if bits(T) > 16 else 3
  # The logarithm turns the sum's relative error into an absolute one.
  floor: (2 * n + 18) * epsilon(T) if bits(T) > 16 else u * (total_error + 4 * log(total) + 2 * abs(y))
  source: WebNN reduceLogSumExp; OpenCL log
values: {x: [edges(T), 89, -104, 710, -1000]}
examples:
  - given: {x: [[0, 0], [1000, 1000], [-inf, -inf]], axes: [1], keepdims: 0}
    expect: {y: [0.6931472, 1000.6932, -inf]}
    reject: {y: [0, inf, nan]}
