# yaml-language-server: $schema=spec.schema.json
format: 2
op: SplitToSequence
rule: >-
  x cut along the axis into parts of the lengths in `split`. A scalar gives the length of all but the last part. Without
  `split`, each part is one entry, and loses the axis unless keepdims.
source: https://onnx.ai/onnx/operators/onnx__SplitToSequence.html
signatures:
  11: {T: [ieee-floats, integers, bool], I: [int32, int64]}
  24: {T: [numbers, bool], I: [int32, int64]}
inputs:
  x: T
  split: {type: I, shape: list, optional: true}
attributes:
  axis: {type: int, default: 0}
  keepdims: {type: int, default: 1}  # "If input 'split' is specified, this attribute is ignored."
outputs: {y: T}
routine: split
corners:
  empty-part:
    when: present(split) and anywhere(split == 0)
    may_refuse: true
    readings:
      empty: {why: "The prose wants only positive lengths, and the input's own description allows 0."}
examples:
  - graph: |
      (float[5] x, int64 length, int64 at) => (y, n) {
        s = SplitToSequence <keepdims = 0> (x, length)  y = SequenceAt (s, at)  n = SequenceLength (s)
      }
    given: {x: [1, 2, 3, 4, 5], length: 2, at: -1}
    expect: {y: [5], n: 3}
    reject: {y: [4], n: 2}
families:
  every-dtype:
    why: The parts must keep every bit.
    crossed: [version, I]
    # No op can take a tensor out of a sequence of bfloat16.
    require: [T != bfloat16]
    inputs:
      x: {shape: [3, 19], pattern: varied}
      split: {type: I, fill: "[1, 16, 2]", form: constant}
    define: {axis: 1}
    graph: &graph |
      (head, tail, n) <int64 zero = {0}, int64 minus_one = {-1}> {
        s = SplitToSequence (x, split)
        head = SequenceAt (s, zero)
        tail = SequenceAt (s, minus_one)
        n = SequenceLength (s)
      }
  parts:
    why: Each way to give the lengths, on any axis, with keepdims where it counts and where it does not.
    crossed: [lengths, keepdims]
    choices:
      T: [float32]
      lengths:
        entries: null
        ones: 1
        halves: 3
        last-smaller: 4
        longer-than-the-axis: 7
        listed-whole: [6]
        listed-ones: [1, 1, 1, 1, 1, 1]
        listed: [3, 1, 2]
        first-empty: [0, 6]
      keepdims: [null, 0, 1]
      along:
        default: {shape: [6, 4]}
        axis0: {axis: 0, shape: [6]}
        axis1: {axis: 1, shape: [2, 6, 3]}
        axis-1: {axis: -1, shape: [6, 6]}
        axis-3: {axis: -3, shape: [2, 6, 1, 3]}
      lengths_form: [constant, fed]
    require: [version == 11 or I == int64]
    inputs:
      x: {shape: shape}
      split: {type: I, when: present(lengths), fill: lengths, form: lengths_form}
    graph: *graph
  rejoined:
    why: Every part, in order, also where they are many or long, and where their number changes from run to run.
    crossed: [layout]
    choices:
      T: [float32, uint8]
      I: [int64]
      layout:
        many-parts: {shape: [131, 3]}
        long-rows: {shape: [3, 8196], axis: 1, lengths: 4098}
        more-entries: {shape: [2, 2 + 3 * run], axis: 1, runs: 3}
        other-lengths: {shape: [12, 2], lengths: 2 + run, runs: 3}
    inputs:
      x: {shape: shape, pattern: varied}
      split: {type: I, when: present(lengths), fill: lengths}
    graph: (y) { s = SplitToSequence (x, split)  y = ConcatFromSequence <axis = 0, new_axis = 1> (s) }
