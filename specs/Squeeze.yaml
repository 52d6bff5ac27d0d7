# yaml-language-server: $schema=spec.schema.json
format: 2
op: Squeeze
extends: moved-strings
rule: x without the listed axes, each of size 1. If no list is given, without all its axes of size 1.
source: https://onnx.ai/onnx/operators/onnx__Squeeze.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs:
  x: T
  axes: {type: int64, shape: list, optional: true, since: 13}
attributes:
  axes: {type: ints, until: 11}
outputs: {y: T}
requires:
  each axis is one of those of x: absent(axes) or not anywhere(not -rank(x) <= axes < rank(x))
  each axis has the size 1: not anywhere(removed and shape(x) != 1)
shapes: {y: result_shape}
meaning:
  places: range(rank(x))
  listed: reshape(where(axes < 0, axes + rank(x), axes), [-1])
  # "If `axes` is not provided, all the single dimensions will be removed." An empty list is provided, and removes none.
  removed: shape(x) == 1 if absent(axes) else reshape(any(reshape(places, [-1, 1]) == listed), [rank(x)])
  kept: sort(where(removed, rank(x), places))[:rank(x) - sum(removed)[0]]
  result_shape: take(shape(x), kept, 0)
  y: reshape(x, result_shape)
corners:
  negative-axis:
    until: 1
    when: present(axes) and anywhere(axes < 0)
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
  unsorted-axes:
    until: 1
    when: present(axes) and anywhere(axes != sort(axes))
    may_refuse: true
    readings:
      in-any-order: {why: "The prose asks for no order, but ONNX's shape inference for version 1 needs them ascending."}
  repeated-axis:
    when: present(axes) and sum(removed)[0] < count(listed)
    may_refuse: true
    readings:
      removed-once: {why: "Unsqueeze's prose forbids a repeated axis, and this op's is silent."}
examples:
  - {given: {x: [[[1], [2]]]}, expect: {y: [1, 2]}, reject: {y: [2, 1]}}
  - {given: {x: [[[1], [2]]], axes: [-1]}, expect: {y: [[1, 2]]}}
  - {given: {x: [[1, 2]], axes: []}, expect: {y: [[1, 2]]}}
families:
  strings: {inputs: {x: {shape: [3, 1, 8]}}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    choices:
      axes: [null, [2]]
    inputs:
      x: {shape: [1, 5, 1, 11], pattern: varied}
  axes:
    why: Axes count in the input, in any order and from either end, and an axis of 1 that is not listed stays.
    opsets: [7, 11, 13, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, int64]
      layout:
        first: {shape: [1, 3, 1, 4, 1], axes: [0]}
        middle: {shape: [1, 3, 1, 4, 1], axes: [2]}
        last: {shape: [1, 3, 1, 4, 1], axes: [4]}
        ascending: {shape: [1, 3, 1, 4, 1], axes: [0, 2]}
        descending: {shape: [1, 3, 1, 4, 1], axes: [4, 0]}
        unsorted: {shape: [1, 3, 1, 4, 1, 1], axes: [2, 5, 0]}
        neighbours: {shape: [3, 1, 1, 4, 1], axes: [1, 2]}
        minus-one: {shape: [1, 3, 1, 4, 1], axes: [-1]}
        minus-rank: {shape: [1, 3, 1, 4, 1], axes: [-5]}
        all-negative: {shape: [1, 3, 1, 4, 1], axes: [-1, -3]}
        both-signs: {shape: [1, 3, 1, 4, 1], axes: [-1, 0]}
        both-signs-unsorted: {shape: [1, 3, 1, 4, 1, 1], axes: [4, -6, -4]}
        listed-twice: {shape: [1, 3, 1], axes: [0, -3]}
        listed-to-scalar: {shape: [1, 1], axes: [0, 1]}
        listed-beside-empty: {shape: [1, 0, 1], axes: [2]}
        listed-rank8: {shape: [2, 1, 3, 1, 1, 2, 1, 2], axes: [6, 3]}
        every-one: {shape: [1, 3, 1, 4, 1]}
        no-ones: {shape: [2, 3]}
        to-scalar: {shape: [1, 1, 1]}
        scalar: {shape: []}
        beside-empty: {shape: [1, 0, 1, 3]}
      x_form: [fed, constant]
      axes_form: [constant, fed]
    require: [version >= 11 or absent(axes) or axes >= 0 and axes == sort(axes)]
    inputs:
      x: {shape: shape, pattern: varied, form: x_form}
      axes: {form: axes_form}
  empty-list:
    why: An empty list of axes is easily taken for an absent one.
    opsets: [13, newest]
    choices:
      T: [float32, int64]
      shape: {with-ones: [1, 3, 1], no-ones: [2, 3]}
      axes_form: [constant, fed]
    define: {axes: []}
    inputs:
      x: {shape: shape, pattern: varied}
      axes: {form: axes_form}
  between-ops:
    why: Optimisers move a Squeeze past its neighbours, and let its output share the buffer of its input.
    opsets: [11, newest]
    choices:
      T: [float32, float16]
      axes: [null, [0], [-1, 2]]
    before: [{op: Abs}]
    after: [{op: Neg}]
    inputs:
      x: {shape: [1, 67, 1, 67, 1]}
  changing:
    why: An axis that has the size 1 in one run only must stay, and axes that are fed may differ from run to run.
    opsets: [11, 13, newest]
    choices:
      T: [float32, int64]
      layout:
        batch-of-one: {shape: [1 + 2 * run, 1, 3], axes: [1]}
        through-empty: {shape: [2 - run, 3, 1], axes: [-1]}
        unlisted: {shape: [2 + run, 1, 3]}
        moving-axis: {shape: [1, 3, 1, 4, 1], axes: [2 * run], moves: true}
      axes_form: [constant, fed]
    define: {runs: 3, moves: false}
    require: [not moves or version >= 13 and axes_form == fed]
    inputs:
      x: {shape: shape, pattern: varied}
      axes: {form: axes_form}
