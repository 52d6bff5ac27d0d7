# yaml-language-server: $schema=spec.schema.json
format: 2
op: Concat
extends: moved-strings
rule: The operands joined along the axis, in order. They agree in every other size.
source: https://onnx.ai/onnx/operators/onnx__Concat.html
signatures:
  4: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
lowest_opset: 7
inputs:
  x: {type: T, variadic: true}
attributes:
  axis: {type: int, required: true}
outputs: {y: T}
requires:
  the axis is one of those of the operands: -rank(x[0]) <= axis < rank(x[0])
  the operands agree in every other size: not anywhere(shapes(x) != shape(x[0]) and not joined)
shapes: {y: "where(joined, sum(take(shapes(x), along, 1)), shape(x[0]))"}
meaning:
  along: axis % rank(x[0])
  joined: range(rank(x[0])) == along
  y: join(x, along)
corners:
  negative-axis:
    until: 4
    when: axis < 0
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
examples:
  - {given: {x1: [[1, 2]], x2: [[3, 4], [5, 6]], axis: 0}, expect: {y: [[1, 2], [3, 4], [5, 6]]}}
  - given: {x1: [[1], [2]], x2: [[], []], x3: [[3], [4]], axis: -1}
    expect: {y: [[1, 3], [2, 4]]}
    reject: {y: [[3, 1], [4, 2]]}
families:
  strings: {choices: {axis: [0, 1, 2]}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    crossed: [version]
    choices:
      layout:
        rows: {shape: [2 + operand, 5], axis: 0}
        columns: {shape: [3, 1 + 8 * operand], axis: 1}
    inputs:
      x: {shape: shape, count: 3, pattern: varied}
  axes:
    why: Each operand lands at an offset that depends on the axis and on the lengths before it, which may be 0.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8, int64]
      axes: {rank1: range(1), rank2: range(2), rank3: range(3), rank4: range(4), rank5: range(5)}
      axis: [0, 1, 2, 3, 4, -1, -2, -3, -4]
      operands: [1, 2, 3, 5]
      beside: {unequal: 2 + axes, square: 3, ones-beside: 1, empty-beside: 2 * (axes != (along + 1) % count(axes))}
      own:
        equal: 3
        single: 1
        growing: 1 + 2 * operand
        first-empty: 2 * operand
        second-empty: 0 if operand == 1 else 2 + operand
        last-empty: operands - 1 - operand
        all-empty: 0
      held:
        default: fed
        first-constant: constant if operand == 0 else fed
        later-constant: constant if operand > 0 else fed
        all-constant: constant
    define: {along: axis % count(axes), form: held}
    require: [-count(axes) <= axis < count(axes), version >= 11 or axis >= 0]
    inputs:
      x: {shape: "where(axes == along, own, beside)", count: operands, pattern: varied, form: form}
  many-operands:
    why: Kernels for a GPU take their operands in batches, and have a faster path for equal lengths.
    opsets: [11, newest]
    choices:
      T: [float32, float16, int32]
      axis: [0, 1, -1]
      operands: [9, 17, 33, 64]
      own: {equal: 2, unequal: 1 + operand % 3, some-empty: operand % 3}
    inputs:
      x: {shape: "where(range(3) == axis % 3, own, [2, 3, 4])", count: operands, pattern: varied}
  blocks:
    why: Long rows are copied in vectors and among threads, and channels are held in blocks of 4, 8 or 16.
    opsets: [newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8]
      layout:
        whole-blocks: {shape: [2, 16, 5, 7], axis: 1}
        odd-channels: {shape: [2, 3 + 7 * operand, 5, 7], axis: 1}
        block-then-odd: {shape: [1, 8 - 3 * operand, 4, 4], axis: 1}
        long-rows: {shape: [3, 4099 - 2049 * operand], axis: -1}
        many-rows: {shape: [4099, 1 + operand], axis: -1}
        cache: {shape: [2, 3, 129 if operand == 0 else 1, 16], axis: 2}
    inputs:
      x: {shape: shape, count: 3, pattern: varied}
  changing:
    why: A cache grows from nothing, and a compiled program must not remember the offsets of an earlier run.
    opsets: [11, newest]
    choices:
      T: [float32, int64]
      axis: [0, 1, -1]
      own:
        growing-cache: 3 * run if operand == 0 else 1
        trading-places: 4 - 2 * run if operand == 0 else 2 * run
      beside: {default: 3, dynamic-beside: 4 - run}
    define: {runs: 3}
    inputs:
      x: {shape: "where(range(3) == axis % 3, own, beside)", pattern: varied}
