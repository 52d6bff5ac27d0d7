# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceErase
extends: sequence-positions
rule: The sequence without the item at the position, or else without its last.
source: https://onnx.ai/onnx/operators/onnx__SequenceErase.html
inputs:
  sequence: T
  position: {type: I, shape: [], optional: true}
outputs: {y: T}
routine: erase
examples:
  - graph: |
      (float[1] a, float[1] b) => (y) {
        start = SequenceConstruct (a, b, a)  s = SequenceErase (start)  y = ConcatFromSequence <axis = 0> (s)
      }
    given: {a: [1], b: [2]}
    expect: {y: [1, 2]}
    reject: {y: [2, 1]}
families:
  every-dtype:
    # An empty sequence cannot be joined, so d is added. The sequence that went in must stay as it was.
    graph: &graph |
      (joined, n, before) {
        $start
        s = SequenceErase (start, position)
        longer = SequenceInsert (s, d)
        joined = ConcatFromSequence <axis = 0> (longer)
        n = SequenceLength (s)
        before = ConcatFromSequence <axis = 0> (start)
      }
  positions:
    require: [absent(at) or -length <= at < length]
    graph: *graph
  changing: {graph: *graph}
