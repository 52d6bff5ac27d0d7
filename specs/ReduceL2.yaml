# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceL2
extends: [reduce, summation, long-slices]
rule: The square root of the sum of squares along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceL2.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
meaning: {terms: x * x, y: sqrt(total)}
corners:
  float32-root:
    since: 18
    when: T == float64
    readings:
      prose: {why: The prose gives the norm in the input's type.}
      function-body: {why: The body takes the root in float32., set: {y: "cast(sqrt(cast(total, float32)), float32)"}}
  integer-root:
    when: isinteger(T) and (y != floor(y) or total > 2**24)
    readings:
      either-way:
        why: No rounding rule is given, and the function body takes the root in float32.
        between: {y: [floor(y * (1 - 2**-22)), ceil(y * (1 + 2**-22))]}
accuracy:
  unit: {float16: u * y, bfloat16: u * y}
  ulps: 2 * n + 1 if bits(T) > 16 else additions / 2 + 4  # the root halves the sum's relative error
  floor: where(total < n * smallest_normal(T), sqrt(n * smallest(T)), 0)  # squares underflow
  range: [0, inf]
  source: WebNN reduceL2
examples:
  - {given: {x: [[3, -4], [0, 0]], axes: [1]}, expect: {y: [[5], [0]]}, reject: {y: [[7], [1e-3]]}}
