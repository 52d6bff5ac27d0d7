# yaml-language-server: $schema=spec.schema.json
format: 2
op: Unsqueeze
extends: moved-strings
rule: x with an axis of size 1 at each listed place. The places count in the output, and may come in any order.
source: https://onnx.ai/onnx/operators/onnx__Unsqueeze.html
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
  axes: {type: int64, shape: list, since: 13}
attributes:
  axes: {type: ints, required: true, until: 11}
outputs: {y: T}
requires:
  each axis is one of those of the output: not anywhere(not -result_rank <= listed < result_rank)
  no axis is listed twice: sum(inserted)[0] == count(listed)
shapes: {y: result_shape}
meaning:
  listed: reshape(axes, [-1])
  result_rank: rank(x) + count(listed)
  along: where(listed < 0, listed + result_rank, listed)
  inserted: reshape(any(reshape(range(result_rank), [-1, 1]) == along), [result_rank])
  result_shape: where(inserted, 1, take([1, *shape(x)], cumulative(where(inserted, 0, 1)), 0))
  y: reshape(x, result_shape)
corners:
  negative-axis:
    until: 1
    when: anywhere(axes < 0)
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
examples:
  - {given: {x: [1, 2], axes: [2, 0]}, expect: {y: [[[1], [2]]]}, reject: {y: [[[2], [1]]]}}
  - {given: {x: [1, 2], axes: [-2, -3]}, expect: {y: [[[1, 2]]]}}
  - {given: {x: 7, axes: [0]}, expect: {y: [7]}}
families:
  strings: {define: {axes: [1]}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    choices:
      axes: [[0], [1, 3]]
    inputs:
      x: {shape: [5, 11], pattern: varied}
  axes:
    why: Axes count in the output, so inserting them one by one is right only in ascending order.
    opsets: [7, 11, 13, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, int64]
      axes: [
        [0], [1], [2], [3], [0, 1], [0, 3], [1, 2], [2, 0], [3, 1], [4, 3], [2, 4, 0], [5, 1, 3], [7, 0, 2, 4, 5],
        [-1], [-2], [-4], [-1, -2], [-3, -1], [-1, 0], [1, -1], [-5, 3], [-1, 2, -6],
      ]
      shape: {scalar: [], vector: [5], matrix: [3, 4], rank3: [2, 3, 4], with-ones: [3, 1, 2], empty: [2, 0, 3]}
      x_form: [fed, constant]
      axes_form: [constant, fed]
    define: {result_rank: count(shape) + count(axes), along: axes % result_rank}
    require:
      - -result_rank <= axes < result_rank
      - sort(along)[1:] != sort(along)[:-1]
      - version >= 11 or axes >= 0
    inputs:
      x: {shape: shape, pattern: varied, form: x_form}
      axes: {form: axes_form}
  empty-list:
    why: An empty list of axes inserts none.
    opsets: [13, newest]
    choices:
      T: [float32]
      shape: {scalar: [], matrix: [2, 3]}
      axes_form: [constant, fed]
    define: {axes: []}
    inputs:
      x: {shape: shape, pattern: varied}
      axes: {form: axes_form}
  between-ops:
    why: Optimisers fold an Unsqueeze into the constant that it reads, and move it past its neighbours.
    opsets: [11, 13, newest]
    crossed: [axes]
    choices:
      T: [float32, float16]
      axes: [[0], [3, 0], [-1, 1], [-2, -4]]
      x_form: [fed, constant]
    after: [{op: Add, inputs: {b: {shape: [1], pattern: whole}}}]
    inputs:
      x: {shape: [5, 7], pattern: whole, form: x_form}
  changing:
    why: A compiled program must not remember the sizes or the axes of an earlier run.
    opsets: [11, 13, newest]
    choices:
      T: [float32, int64]
      layout:
        batch: {shape: [1 + 2 * run, 3], axes: [1]}
        through-empty: {shape: [2 - run, 3 + run], axes: [-1, 0]}
        moving-axis: {shape: [3, 4], axes: [run], moves: true}
      axes_form: [constant, fed]
    define: {runs: 3, moves: false}
    require: [not moves or version >= 13 and axes_form == fed]
    inputs:
      x: {shape: shape, pattern: varied}
      axes: {form: axes_form}
