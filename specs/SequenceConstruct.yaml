# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceConstruct
extends: sequence-items
rule: A sequence of the inputs, in order.
source: https://onnx.ai/onnx/operators/onnx__SequenceConstruct.html
inputs:
  x: {type: T, variadic: true}
outputs: {y: T}
routine: construct
examples:
  - graph: (float[1] a, float[2] b) => (y) { s = SequenceConstruct (b, a)  y = ConcatFromSequence <axis = 0> (s) }
    given: {a: [1], b: [2, 3]}
    expect: {y: [2, 3, 1]}
    reject: {y: [1, 2, 3]}
families:
  every-dtype:
    graph: (y, n) { s = SequenceConstruct (a, b, c)  y = ConcatFromSequence <axis = 0> (s)  n = SequenceLength (s) }
  items:
    why: Items may differ in rank, be empty, or be one tensor twice. One that is computed must outlive its other readers.
    crossed: [listed]
    choices:
      T: [float32, int64]
      listed: {one: "'a'", repeated: "'a, b, a'", computed: "'c, b'", twelve: "'a, a, b, c, a, b, b, c, c, a, c, b'"}
      sizes:
        equal: {first: [2, 3], second: [2, 3]}
        scalar-and-matrix: {first: [], second: [2, 3]}
        empty-and-vector: {first: [0, 3], second: [4]}
      b_form: [fed, constant]
    inputs:
      a: {shape: first}
      b: {shape: second, form: b_form}
    graph: |
      (head, tail, n, after) <int64 zero = {0}, int64 minus_one = {-1}> {
        c = Add (a, a)
        s = SequenceConstruct ($listed)
        after = Neg (c)
        head = SequenceAt (s, zero)
        tail = SequenceAt (s, minus_one)
        n = SequenceLength (s)
      }
