# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceSumSquare
extends: [reduce, summation, long-slices]
rule: The sum of squares along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceSumSquare.html
signatures:
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
meaning: {terms: x * x, y: total}
accuracy: {ulps: "where(whole, 0, 2 * n)", range: [0, inf], source: WebNN reduceSumSquare}
examples:
  - {given: {x: [1, -2, 3]}, expect: {y: [14]}}
  - {given: {x: [1, -2, 3], noop_with_empty_axes: 1}, expect: {y: [1, 4, 9]}}
