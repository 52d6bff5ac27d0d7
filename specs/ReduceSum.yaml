# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceSum
extends: [reduce, summation, long-slices, reduction-chains]
rule: The sum along the axes, and 0 of nothing.
source: https://onnx.ai/onnx/operators/onnx__ReduceSum.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
inputs:
  axes: {since: 13}
attributes:
  axes: {until: 12}
  noop_with_empty_axes: {since: 13}
meaning: {terms: x, y: total}
accuracy: {unit: roundoff, ulps: roundings, typical: {float32: typical_error}, source: TOSA dot products}
examples:
  - {given: {x: [[1, 2], [3, 4]], axes: [0]}, expect: {y: [[4, 6]]}, reject: {y: [[3, "above(6, T)"]]}}
