# yaml-language-server: $schema=spec.schema.json
format: 2
op: Equal
extends: comparison
rule: Where two tensors are equal. NaN equals nothing, and the zeros are equal.
source: https://onnx.ai/onnx/operators/onnx__Equal.html
signatures:
  7: {T: [int32, int64, bool]}
  11: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  19: {T: [numbers, bool, string]}
meaning: {y: a == b}
examples:
  - {given: {a: [1, nan, 0], b: [1, nan, -0.0]}, expect: {y: [true, false, true]}}
families:
  strings:
    why: Strings are equal only byte for byte, to the end of the longer one.
    choices:
      T: [string]
      layout: {crossed: {first: [21, 1], second: [21]}, same: {first: [21], second: [21]}, scalar: {first: [3, 7], second: []}}
      given: [fed, constant]
    inputs:
      a: {shape: first, values: [edges(T)]}
      b: {shape: second, values: [text('a'), edges(T)], form: given}
