# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceMax
extends: [reduce-extremum, far-extremes, reduction-chains]
rule: The greatest element along the axes.
source: https://onnx.ai/onnx/operators/onnx__ReduceMax.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  12: {T: [ieee-floats, int8, int32, int64, uint8, uint32, uint64]}
  13: {T: [floats, int8, int32, int64, uint8, uint32, uint64]}
  18: {T: [floats, int8, int32, int64, uint8, uint32, uint64]}
  20: {T: [floats, int8, int32, int64, uint8, uint32, uint64, bool]}
lowest_opset: 7
meaning: {y: largest(terms) if count(x) > 0 else of_nothing, neutral: -inf, extreme: lowest(T)}
examples:
  - {given: {x: [[-1, -2], [-inf, -inf]], axes: [1]}, expect: {y: [[-1], [-inf]]}, reject: {y: [[0], [lowest(T)]]}}
  - {types: {T: int8}, given: {x: []}, expect: {y: [-128]}}
