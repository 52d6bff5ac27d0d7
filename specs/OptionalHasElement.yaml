# yaml-language-server: $schema=spec.schema.json
format: 2
op: OptionalHasElement
extends: optional-contents
rule: Whether the optional holds something. From version 18, a tensor or a sequence gives true, and no input gives false.
source: https://onnx.ai/onnx/operators/onnx__OptionalHasElement.html
signatures:
  18: {T: [ieee-floats, integers, bool]}
inputs:
  x: {type: T, optional: true}
outputs: {y: bool}
routine: has_element
requires:
  it has an input before version 18: present(x) or version >= 18
examples:
  - {graph: "(float[1] a) => (has) { has = OptionalHasElement (a) }", given: {a: [0]}, expect: {has: true}, reject: {has: false}}
  - {graph: "() => (has) { has = OptionalHasElement () }", given: {}, expect: {has: false}, reject: {has: true}}
families:
  every-dtype:
    why: A full optional and an empty one, of each dtype.
    graph: |
      (has, lacks) {
        o = Optional (a)  has = OptionalHasElement (o)
        e = Optional <type = $T[2]> ()  lacks = OptionalHasElement (e)
      }
  contents:
    choices:
      content: [tensor, sequence, no-items, nothing, plain-tensor, plain-sequence, no-input]
    require:
      - version >= 18 or content == 'tensor' or content == 'sequence' or content == 'no-items' or content == 'nothing'
      - T == float32 or (content != 'no-items' and content != 'no-input')
    graph: (has) { $content }
    texts:
      tensor: o = Optional (a)  has = OptionalHasElement (o)
      sequence: s = SequenceConstruct (a, b)  o = Optional (s)  has = OptionalHasElement (o)
      no-items: s = SequenceEmpty ()  o = Optional (s)  has = OptionalHasElement (o)
      nothing: o = Optional <type = $T[$shape]> ()  has = OptionalHasElement (o)
      plain-tensor: has = OptionalHasElement (a)
      plain-sequence: s = SequenceConstruct (a, b)  has = OptionalHasElement (s)
      no-input: has = OptionalHasElement ()
