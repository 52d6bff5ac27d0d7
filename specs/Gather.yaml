# yaml-language-server: $schema=spec.schema.json
format: 2
op: Gather
extends: [indexing, moved-strings]
rule: The entries of x along the axis that the indices name. A negative index counts from the end.
source: https://onnx.ai/onnx/operators/onnx__Gather.html
signatures:
  1: {T: [ieee-floats, integers, bool, string], Tind: [int32, int64]}
  11: {T: [ieee-floats, integers, bool, string], Tind: [int32, int64]}
  13: {T: [numbers, bool, string], Tind: [int32, int64]}
lowest_opset: 7
inputs: {x: T, indices: Tind}
attributes:
  axis: {type: int, default: 0}
outputs: {y: T}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  an empty axis has no entry to take: entries > 0 or not anywhere(indices == indices)
shapes: {y: "[*shape(x)[:along], *shape(indices), *shape(x)[along + 1:]]"}
meaning:
  along: axis % rank(x)
  entries: shape(x)[along]
  y: take(x, where(indices < 0, indices + entries, indices), along)
corners:
  index-out-of-range:
    when: anywhere(not -entries <= indices < entries)
    may_refuse: true
    readings:
      undefined: {why: The prose calls an index out of bounds an error., undefined: true}
  negative-index:
    until: 1
    when: anywhere(indices < 0)
    may_refuse: true
    readings:
      undefined: {why: Only version 11 says that a negative index is within bounds., undefined: true}
examples:
  - {given: {x: [[1, 2], [3, 4], [5, 6]], indices: [[2, -3]]}, expect: {y: [[[5, 6], [1, 2]]]}}
  - {given: {x: [[1, 2], [3, 4]], indices: 1, axis: -1}, expect: {y: [2, 4]}, reject: {y: [3, 3]}}
families:
  strings:
    choices: {axis: [0, 1, 2]}
    inputs:
      indices: {shape: [5], role: index, size: 2, pattern: positive}
