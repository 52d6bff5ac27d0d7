# yaml-language-server: $schema=spec.schema.json
format: 2
op: ArgMax
extends: [arg, far-extremes]
rule: The index of the greatest element along the axis, the first or last of equals.
source: https://onnx.ai/onnx/operators/onnx__ArgMax.html
signatures:
  1: {T: [ieee-floats, integers]}
  11: {T: [ieee-floats, integers]}
  12: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
lowest_opset: 7
meaning: {best: largest(x)}
families: {far-extremes: {choices: {select_last_index: [null, 1]}}}
examples:
  - {given: {x: [1, 3, 3, 2]}, expect: {y: [1]}, reject: {y: [2]}}
  - {given: {x: [1, 3, 3, 2], select_last_index: 1, keepdims: 0}, expect: {y: 2}}
