# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceL1
extends: [reduce, summation, long-slices]
rule: The sum of absolute values along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceL1.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
meaning: {terms: abs(x), y: total}
accuracy:
  unit: roundoff
  ulps: roundings
  typical: {float32: typical_error}
  range: [0, inf]
  source: TOSA dot products
examples:
  - {given: {x: [[1, -2], [-3, 4]], axes: [-1], keepdims: 0}, expect: {y: [3, 7]}}
