# yaml-language-server: $schema=spec.schema.json
format: 2
op: Split
extends: moved-strings
rule: >-
  x cut along the axis into parts of the lengths in `split`. Without it the parts are equal, except that with
  `num_outputs` the last is smaller if it must be.
source: https://onnx.ai/onnx/operators/onnx__Split.html
signatures:
  2: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  18: {T: [numbers, bool, string]}
lowest_opset: 7
inputs:
  x: T
  split: {type: int64, shape: list, optional: true, since: 13}
attributes:
  axis: {type: int, default: 0}
  split: {type: ints, until: 11}
  num_outputs: {type: int, since: 18}
outputs: {y: T}
variadic_output: y
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  either split or num_outputs is given, but not both: version < 18 or present(split) != present(num_outputs)
  num_outputs counts the outputs: absent(num_outputs) or num_outputs == output_count
  equal parts fill the axis: present(split) or version >= 18 or entries % output_count == 0
  each output has a length, and together they fill the axis: >-
    count(lengths) == output_count and not anywhere(lengths < 0) and sum(lengths)[0] == entries
shapes: {y: "where(range(rank(x)) == along, reshape(lengths, [-1, 1]), shape(x))"}
meaning:
  along: axis % rank(x)
  entries: shape(x)[along]
  # "If the tensor is not evenly splittable into num_outputs, the last chunk will be smaller."
  usual: -(-entries // output_count)
  lengths: >-
    split if present(split)
    else where(range(output_count) < output_count - 1, usual, entries - usual * (output_count - 1))
  y: split(x, lengths, along)
corners:
  negative-axis:
    until: 2
    when: axis < 0
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
  nothing-left-for-the-last:
    since: 18
    when: absent(split) and output_count > 1 and lengths[-1] == 0
    may_refuse: true
    readings:
      empty: {why: "The prose says that the last chunk is smaller, but not whether it may be empty."}
examples:
  - {given: {x: [1, 2, 3, 4, 5], num_outputs: 3}, expect: {y1: [1, 2], y2: [3, 4], y3: [5]}, reject: {y2: [2, 3]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], split: [1, 0, 2], axis: -1}, expect: {y1: [[1], [4]], y3: [[2, 3], [5, 6]]}}
  - {version: 2, given: {x: [1, 2, 3, 4]}, expect: {y1: [1, 2], y2: [3, 4]}}
families:
  strings: {choices: {axis: [0, 1, 2]}, define: {output_count: 2, split: "[1, [2, 1, 3][axis]]"}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    crossed: [version]
    choices:
      layout:
        rows: {shape: [6, 5], num_outputs: 3 if version >= 18 else nothing}
        columns: {shape: [3, 19], axis: 1, split: [1, 16, 2]}
    define: {output_count: 3, nothing: null}
    inputs:
      x: {shape: shape, pattern: varied}
  axes:
    why: Each part starts where the one before it ends, on any axis. A part may be empty, and the last may be smaller.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8, int64]
      axes: {rank1: range(1), rank2: range(2), rank3: range(3), rank4: range(4)}
      axis: [null, 0, 1, 2, 3, -1, -2, -3]
      beside: {unequal: 2 + axes, square: entries, ones-beside: 1, empty-beside: 2 * (axes != (along + 1) % count(axes))}
      parts:
        whole: {split: [4]}
        listed-equal: {split: [2, 2]}
        listed: {split: [3, 1, 2]}
        first-empty: {split: [0, 3]}
        middle-empty: {split: [2, 0, 3]}
        last-empty: {split: [1, 2, 0]}
        all-empty: {split: [0, 0]}
        one: {entries: 3, output_count: 1}
        halves: {entries: 6, output_count: 2}
        singles: {entries: 4, output_count: 4}
        thirds-of-nothing: {entries: 0, output_count: 3}
        5-in-2: {entries: 5, output_count: 2}
        7-in-3: {entries: 7, output_count: 3}
        7-in-4: {entries: 7, output_count: 4}
        6-in-4: {entries: 6, output_count: 4}
      split_form: [constant, fed]
    define:
      along: axis % count(axes) if present(axis) else 0
      entries: sum(split)[0]
      output_count: count(split)
      nothing: null
      num_outputs: output_count if version >= 18 and absent(split) else nothing
    require:
      - absent(axis) or -count(axes) <= axis < count(axes)
      - version >= 11 or absent(axis) or axis >= 0
      - version >= 18 or present(split) or entries % output_count == 0
    inputs:
      x: {shape: "where(axes == along, entries, beside)", pattern: varied}
      split: {form: split_form}
  many-parts:
    why: Kernels for a GPU take their outputs in batches, and long rows are copied in vectors and among threads.
    opsets: [13, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8]
      layout:
        33-equal: {shape: [3, 66], axis: 1, output_count: 33}
        64-unequal: {shape: [127, 2], split: 1 + range(64) % 3}
        query-key-value: {shape: [2, 19, 3 * 48], axis: -1, output_count: 3}
        three-unequal: {shape: [2, 19, 96], axis: -1, split: [64, 16, 16]}
        odd-channels: {shape: [2, 19, 5, 7], axis: 1, split: [8, 3, 8]}
        long-rows: {shape: [3, 8195], axis: 1, split: [4099, 4096]}
        many-rows: {shape: [4099, 3], axis: 1, output_count: 3}
    define:
      output_count: count(split)
      nothing: null
      num_outputs: output_count if version >= 18 and absent(split) else nothing
    inputs:
      x: {shape: shape, pattern: varied}
  changing:
    why: A compiled program must not remember the lengths of an earlier run.
    opsets: [13, newest]
    crossed: [version]
    choices:
      T: [float32, int64]
      axis: [0, -1]
      parts:
        equal: {entries: 2 + 4 * run}
        uneven: {entries: 7 - run}
        listed: {entries: 5, split: [2, 3], beside: 1 + run}
    define:
      runs: 3
      beside: 3
      output_count: 2
      nothing: null
      num_outputs: 2 if version >= 18 and absent(split) else nothing
    require: [version >= 18 or present(split) or entries % 2 == 0]
    inputs:
      x: {shape: "[entries, beside] if axis == 0 else [beside, entries]", pattern: varied}
  changing-lengths:
    why: Lengths that are fed may differ from run to run.
    opsets: [13, newest]
    choices:
      T: [float32, int64]
      axis: [0, -1]
    define: {runs: 3, output_count: 2, split: [1 + 2 * run, 4 - 2 * run]}
    inputs:
      x: {shape: [5, 5], pattern: varied}
      split: {form: fed}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    crossed: [layout]
    choices:
      T: [float32]
      layout:
        first: {shape: [1031, 3]}
        last: {shape: [3, 1031], axis: -1}
        middle: {shape: [2, 67, 35], axis: 1}
      output_count: [2, 5, 7]
    define: {num_outputs: output_count}
    inputs:
      x: {shape: shape}
