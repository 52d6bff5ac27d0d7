# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceInsert
extends: sequence-positions
rule: The sequence with the tensor put before the item at the position, or else at the end.
source: https://onnx.ai/onnx/operators/onnx__SequenceInsert.html
inputs:
  sequence: T
  tensor: T
  position: {type: I, shape: [], optional: true}
outputs: {y: T}
routine: insert
examples:
  # "Negative value means counting positions from the back", so -1 is the place of the last item.
  - graph: |
      (float[1] a, float[1] b, int64 at) => (y) {
        start = SequenceConstruct (a, a)  s = SequenceInsert (start, b, at)  y = ConcatFromSequence <axis = 0> (s)
      }
    given: {a: [1], b: [2], at: -1}
    expect: {y: [1, 2, 1]}
families:
  every-dtype:
    # The sequence that went in must stay as it was.
    graph: &graph |
      (joined, n, before) {
        $start
        s = SequenceInsert (start, d, position)
        joined = ConcatFromSequence <axis = 0> (s)
        n = SequenceLength (s)
        before = ConcatFromSequence <axis = 0> (start)
      }
  positions:
    choices:
      items:
        no-item: {length: 0, start: "'none'"}
    require: [absent(at) or -length <= at <= length]
    texts: {none: start = SequenceEmpty ()}
    graph: |
      (joined, n, before) {
        $start
        s = SequenceInsert (start, d, position)
        joined = ConcatFromSequence <axis = 0> (s)
        n = SequenceLength (s)
        before = SequenceLength (start)
      }
  changing: {graph: *graph}
