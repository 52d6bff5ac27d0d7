# yaml-language-server: $schema=spec.schema.json
format: 2
op: Identity
extends: [unary, moved-strings]
rule: The output is a copy of the input.
source: https://onnx.ai/onnx/operators/onnx__Identity.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  14: {T: [numbers, bool, string]}
  16: {T: [numbers, bool, string]}
  19: {T: [numbers, bool, narrow-19, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
meaning: {y: x}
routine: copy
examples:
  - {given: {x: [-1, nan]}, expect: {y: [-1, nan]}}
families:
  containers:
    why: From version 14 it copies a sequence, and from 16 an optional.
    opsets: [14, 16, 21, newest]
    crossed: [version, container]
    choices:
      T: [float32, int64]
      container: [sequence, optional, optional-sequence, nothing]
    require: [version >= 16 or container == 'sequence']
    inputs:
      a: {shape: [2, 3]}
      b: {shape: [1, 3]}
    graph: (y) { $container }
    texts:
      sequence: s = SequenceConstruct (a, b)  t = Identity (s)  y = ConcatFromSequence <axis = 0> (t)
      optional: o = Optional (a)  p = Identity (o)  y = OptionalGetElement (p)
      optional-sequence: |
        s = SequenceConstruct (a, b)  o = Optional (s)  p = Identity (o)  t = OptionalGetElement (p)
        y = ConcatFromSequence <axis = 0> (t)
      nothing: o = Optional <type = $T[2]> ()  p = Identity (o)  y = OptionalHasElement (p)
