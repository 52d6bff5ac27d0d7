# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceLogSum
extends: [reduce, summation, long-slices]
rule: The logarithm of the sum along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceLogSum.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
  28: {T: [floats]}
lowest_opset: 7
meaning: {terms: x, y: log(total), sum_error: additions * roundoff}
corners:
  sum-cancels:
    when: isfloat(T) and not whole and mass > abs(total) and abs(total) <= 2 * sum_error
    readings:
      undefined: {why: "Within its rounding error the sum may be positive, 0 or negative.", undefined: true}
  integer-logarithm:
    when: isinteger(T) and total > 1
    readings:
      either-way: {why: No rounding rule is given., between: {y: [floor(y), ceil(y)]}}
  no-integer-logarithm:
    when: isinteger(T) and total <= 0
    readings:
      undefined: {why: An integer cannot be NaN or minus infinity., undefined: true}
accuracy:
  ulps: n + 18 if bits(T) > 16 else 3
  floor: 2 * sum_error / abs(total) + 3 * ulp(y, T)
  source: WebNN reduceLogSum; OpenCL log
fill: {x: abs(x)}
families:
  long-slices: {inputs: {x: {fill: abs(value)}}}
  one-long-slice: {choices: {data: {negative: null}}}
examples:
  - {given: {x: [[1, 1], [0, 0], [-1, -1]], axes: [1], keepdims: 0}, expect: {y: [0.6931472, -inf, nan]}}
