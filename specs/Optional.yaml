# yaml-language-server: $schema=spec.schema.json
format: 2
op: Optional
extends: optional-contents
rule: An optional that holds the input. With no input it is empty, and of the given type.
source: https://onnx.ai/onnx/operators/onnx__Optional.html
inputs:
  x: {type: T, optional: true}
attributes:
  type: {type: type}
outputs: {y: T}
routine: wrap
requires:
  it has an input or a type: present(x) or present(type)
examples:
  - graph: () => (has) { o = Optional <type = float[2]> ()  has = OptionalHasElement (o) }
    given: {}
    expect: {has: false}
    reject: {has: true}
families:
  every-dtype:
    graph: (y, has) { o = Optional (a)  y = OptionalGetElement (o)  has = OptionalHasElement (o) }
  contents:
    choices:
      content: [tensor, typed-tensor, sequence, no-tensor, no-sequence]
    graph: $content
    texts:
      has: has = OptionalHasElement (o)
      tensor: (y, has) { o = Optional (a)  y = OptionalGetElement (o)  $has }
      typed-tensor: (y, has) { o = Optional <type = $T[$shape]> (a)  y = OptionalGetElement (o)  $has }
      sequence: |
        (y, has) {
          s = SequenceConstruct (a, b)  o = Optional (s)  t = OptionalGetElement (o)  $has
          y = ConcatFromSequence <axis = 0, new_axis = 1> (t)
        }
      no-tensor: (has) { o = Optional <type = $T[$shape]> ()  $has }
      no-sequence: (has) { o = Optional <type = seq($T[$shape])> ()  $has }
