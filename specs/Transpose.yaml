# yaml-language-server: $schema=spec.schema.json
format: 2
op: Transpose
extends: [permutations, moved-strings]
rule: Axis i of the output is axis perm[i] of the input. By default the axes are reversed.
source: https://onnx.ai/onnx/operators/onnx__Transpose.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs: {x: T}
attributes:
  perm: {type: ints}
outputs: {y: T}
requires:
  perm holds each axis once: count(order) == rank(x) and not anywhere(sort(order) != range(rank(x)))
shapes: {y: "take(shape(x), order, 0)"}
meaning:
  order: perm if present(perm) else range(rank(x))[::-1]
  y: transpose(x, order)
examples:
  - {given: {x: [[1, 2, 3], [4, 5, 6]]}, expect: {y: [[1, 4], [2, 5], [3, 6]]}}
  - {given: {x: [[[1, 2, 3], [4, 5, 6]]], perm: [1, 2, 0]}, expect: {y: [[[1], [2], [3]], [[4], [5], [6]]]}}
families:
  strings: {choices: {perm: [null, [1, 0, 2], [0, 2, 1]]}}
