# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceLength
extends: sequence-items
rule: The number of items, as a scalar.
source: https://onnx.ai/onnx/operators/onnx__SequenceLength.html
inputs: {sequence: T}
outputs: {y: int64}
routine: length
examples:
  - graph: (float[3] a) => (n) { s = SequenceConstruct (a, a)  n = SequenceLength (s) }
    given: {a: [1, 2, 3]}
    expect: {n: 2}
    reject: {n: 6}
families:
  every-dtype:
    graph: (n) { s = SequenceConstruct (a, b, c, a)  n = SequenceLength (s) }
  lengths:
    why: The length may be 0, may need more than 8 bits, and may change from run to run. Empty items count.
    crossed: [rows]
    choices:
      T: [float32]
      rows: {none: 0, one: 1, many: 259, changing: 4 - 3 * run}
      width: [0, 2]
    define: {runs: 2}
    inputs:
      a: {shape: [rows, width]}
    graph: (n) { s = SplitToSequence (a)  n = SequenceLength (s) }
