# yaml-language-server: $schema=spec.schema.json
format: 2
op: Where
rule: The element of a where the condition holds, and otherwise that of b, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Where.html
signatures:
  9: {T: [ieee-floats, integers, bool, string]}
  16: {T: [numbers, bool, string]}
inputs:
  condition: {type: bool, constants: [0, 1]}
  a: {type: T}
  b: {type: T, constants: [0, lowest(T)]}
outputs: {y: T}
crossing: lean
meaning: {y: "where(condition, a, b)"}
examples:
  - {given: {condition: [true, false], a: [1, nan], b: [inf, 4]}, expect: {y: [1, 4]}, reject: {y: [nan, nan]}}
families:
  strings:
    why: A kernel that selects by masking or adding needs another path for strings, where the empty one is a value too.
    choices:
      T: [string]
      layout: {same: {first: [5, 7], second: [5, 7]}, broadcast: {first: [5, 1], second: [7]}, scalar: {first: [5, 7], second: []}}
    inputs:
      condition: {shape: [5, 7]}
      a: {shape: first, pattern: varied}
      b: {shape: second, pattern: varied}
