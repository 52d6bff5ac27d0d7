# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceEmpty
extends: sequence-items
rule: A sequence with no items, for tensors of the dtype.
source: https://onnx.ai/onnx/operators/onnx__SequenceEmpty.html
attributes:
  dtype: {type: dtype, of: T, default: float32}
outputs: {y: T}
routine: construct
examples:
  - {graph: "() => (n) { s = SequenceEmpty ()  n = SequenceLength (s) }", given: {}, expect: {n: 0}, reject: {n: 1}}
families:
  every-dtype:
    why: The sequence must take tensors of its dtype, and be empty again on the next run.
    choices:
      dtype: {default: null, named: T}
    define: {runs: 2}
    require: [present(dtype) or T == float32]
    graph: |
      (y, n) {
        s = SequenceEmpty ()
        n = SequenceLength (s)
        one = SequenceInsert (s, a)
        two = SequenceInsert (one, b)
        y = ConcatFromSequence <axis = 0> (two)
      }
