# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceSumSquare
extends: [reduce, summation, long-slices]
rule: The sum of squares along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceSumSquare.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
meaning: {terms: x * x, y: total}
accuracy:
  unit: roundoff
  ulps: where(whole, 0, additions + 1)  # a square is rounded too
  typical: {float32: typical_error + 1}
  floor: nonzero * smallest(T) / 2  # squares underflow
  range: [0, inf]
  source: TOSA dot products
examples:
  - {given: {x: [1, -2, 3]}, expect: {y: [14]}}
  - {given: {x: [1, -2, 3], noop_with_empty_axes: 1}, expect: {y: [1, 4, 9]}}
