# yaml-language-server: $schema=spec.schema.json
format: 2
op: Flatten
extends: moved-strings
rule: x as a matrix. The axes before `axis` make its rows, and the others its columns.
source: https://onnx.ai/onnx/operators/onnx__Flatten.html
signatures:
  1: {T: [ieee-floats]}
  9: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs: {x: T}
attributes:
  axis: {type: int, default: 1}
outputs: {y: T}
requires:
  the axis is one of those of x, or the place after them: -rank(x) <= axis <= rank(x)
shapes: {y: result_shape}
meaning:
  result_shape: "[*prod(shape(x)[:axis]), *prod(shape(x)[axis:])]"
  y: reshape(x, result_shape)
corners:
  negative-axis:
    until: 9
    when: axis < 0
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
examples:
  - {given: {x: [[[1, 2], [3, 4]]]}, expect: {y: [[1, 2, 3, 4]]}, reject: {y: [[4, 3, 2, 1]]}}
  - {given: {x: [[[1, 2], [3, 4]]], axis: -1}, expect: {y: [[1, 2], [3, 4]]}}
  - {given: {x: [1, 2], axis: 1}, expect: {y: [[1], [2]]}}
families:
  every-dtype:
    why: A copy must keep every bit, in every version.
    choices:
      axis: [null, 2]
    inputs:
      x: {shape: [3, 4, 5], pattern: varied}
  axes:
    why: The axis may equal the rank, a negative one adds the rank, and beside an empty side no size can be inferred.
    opsets: [7, 9, 11, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, int64]
      axis: [null, 0, 1, 2, 3, 4, 5, -1, -2, -3, -4, -5]
      shape:
        scalar: []
        vector: [5]
        matrix: [3, 4]
        rank3: [2, 3, 4]
        cube: [3, 3, 3]
        pooled: [2, 19, 1, 1]
        rank5: [2, 3, 1, 4, 5]
        empty-first: [0, 3, 4]
        empty-middle: [2, 0, 4]
        empty-last: [2, 3, 0]
      x_form: [fed, constant]
    require:
      - -count(shape) <= (axis if present(axis) else 1) <= count(shape)
      - version >= 11 or absent(axis) or axis >= 0
    inputs:
      x: {shape: shape, pattern: varied, form: x_form}
  between-ops:
    why: A runtime that keeps images with their channels last, or in blocks, must put them in order first.
    opsets: [11, newest]
    choices:
      T: [float32, float16]
      axis: [null, 2, -1]
    before: [{op: Abs}]
    after: [{op: Neg}]
    inputs:
      x: {shape: [2, 19, 7, 9]}
  changing:
    why: A compiled program must not remember the sizes of an earlier run.
    opsets: [11, newest]
    choices:
      T: [float32, int64]
      axis: [null, 0, -1, 3]
      shape: {batch: [1 + 2 * run, 3, 4], both-sides: [3 - run, 2, 1 + 2 * run], through-empty: [2, 3 * (run != 1), 4]}
    define: {runs: 3}
    inputs:
      x: {shape: shape, pattern: varied}
