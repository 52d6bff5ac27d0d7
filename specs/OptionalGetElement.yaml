# yaml-language-server: $schema=spec.schema.json
format: 2
op: OptionalGetElement
extends: optional-contents
rule: What the optional holds. From version 18, a tensor or a sequence is returned as it is.
source: https://onnx.ai/onnx/operators/onnx__OptionalGetElement.html
signatures:
  18: {T: [ieee-floats, integers, bool]}
inputs: {x: T}
outputs: {y: T}
routine: unwrap
examples:
  - graph: (float[2] a) => (y) { o = Optional (a)  y = OptionalGetElement (o) }
    given: {a: [1, 2]}
    expect: {y: [1, 2]}
    reject: {y: [0, 0]}
families:
  every-dtype:
    graph: (y) { o = Optional (a)  y = OptionalGetElement (o) }
  contents:
    choices:
      content: [tensor, read-twice, sequence, plain-tensor, plain-sequence]
    require: [version >= 18 or (content != 'plain-tensor' and content != 'plain-sequence')]
    graph: (y) { $content }
    texts:
      stacked: y = ConcatFromSequence <axis = 0, new_axis = 1> (t)
      tensor: o = Optional (a)  y = OptionalGetElement (o)
      read-twice: |
        s = Add (a, b)  o = Optional (s)  p = OptionalGetElement (o)  n = Neg (p)  q = OptionalGetElement (o)  y = Mul (n, q)
      sequence: s = SequenceConstruct (a, b)  o = Optional (s)  t = OptionalGetElement (o)  $stacked
      plain-tensor: y = OptionalGetElement (a)
      plain-sequence: s = SequenceConstruct (a, b)  t = OptionalGetElement (s)  $stacked
