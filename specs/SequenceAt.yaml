# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceAt
extends: sequence-positions
rule: The item at the position, which counts from the back if it is negative.
source: https://onnx.ai/onnx/operators/onnx__SequenceAt.html
inputs:
  sequence: T
  position: {type: I, shape: []}
outputs: {y: T}
routine: item
examples:
  - graph: (float[1] a, float[2] b, int64 at) => (y) { s = SequenceConstruct (a, b, a)  y = SequenceAt (s, at) }
    given: {a: [1], b: [2, 3], at: -2}
    expect: {y: [2, 3]}
    reject: {y: [1, 1]}
families:
  every-dtype:
    graph: &graph (y) { $start  y = SequenceAt (start, position) }
  positions:
    require: [present(at) and -length <= at < length]
    graph: *graph
  changing: {graph: *graph}
