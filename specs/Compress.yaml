# yaml-language-server: $schema=spec.schema.json
format: 2
op: Compress
extends: moved-strings
rule: The entries along the axis, or of the flattened input, at which the condition is true. Those past its end are dropped.
source: https://onnx.ai/onnx/operators/onnx__Compress.html
signatures:
  9: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  28: {T: [numbers, bool, string]}
inputs: {x: T, condition: bool}
attributes:
  axis: {type: int}
outputs: {y: T}
requires:
  x is no scalar, and the condition is a list: rank(x) > 0 and rank(condition) == 1
  the axis is one of those of x: absent(axis) or -rank(x) <= axis < rank(x)
  the condition is not true past the end of the axis: not anywhere(condition[entries:])
shapes: {y: "[*shape(whole)[:along], sum(condition)[0], *shape(whole)[along + 1:]]"}
meaning:
  whole: x if present(axis) else reshape(x, [-1])
  along: axis % rank(x) if present(axis) else 0
  entries: shape(whole)[along]
  y: take(whole, true_places(condition)[0], along)
corners:
  negative-axis:
    until: 9
    when: present(axis) and axis < 0
    may_refuse: true
    readings:
      from-the-end: {why: "Only version 11 allows it, but the prose already refers to numpy.compress."}
  longer-condition:
    when: count(condition) > entries
    may_refuse: true
    readings:
      ignored: {why: "The prose allows only a shorter condition, and numpy.compress also one that is false past the end."}
families:
  strings:
    choices: {axis: [null, 0, 1, 2]}
    inputs:
      condition: {fill: "[0, 1] == 1"}
  every-dtype:
    why: A copy must keep every bit, of single elements and of whole rows.
    crossed: [version]
    choices:
      layout: {flat: {length: 35}, rows: {length: 7, axis: 0}}
    inputs:
      x: {shape: [7, 5], pattern: varied}
      condition: {shape: [length], fill: value or place == 1}
  axes:
    why: The condition may be shorter than the axis, and without an axis it runs over all the elements.
    main_dtypes: [float32]
    choices:
      T: [float32, uint8, int64]
      layout:
        default: {shape: [2, 3, 4], entries: 24}
        vector: {shape: [9], axis: 0, entries: 9}
        square-rows: {shape: [5, 5], axis: 0, entries: 5}
        square-columns: {shape: [5, 5], axis: 1, entries: 5}
        middle: {shape: [2, 6, 3], axis: 1, entries: 6}
        last: {shape: [2, 3, 7], axis: -1, entries: 7}
        first-from-end: {shape: [5, 3, 1, 2], axis: -4, entries: 5}
      length: {full: entries, shorter: entries - 2, single: 1}
      kept:
        some: {random: true, every: 4}
        all: {random: false, every: 1}
        alternate: {random: false, every: 2}
      condition_form: [fed, constant]
    require: [version > 9 or absent(axis) or axis >= 0]
    inputs:
      x: {shape: shape, pattern: varied}
      condition: {shape: [length], form: condition_form, fill: random and value or place % every == 0}
  large:
    why: A running count of the kept entries may be narrow, or split among threads.
    opsets: [11, newest]
    choices:
      T: [float32, uint8]
      layout:
        flat: {shape: [259, 267], length: 259 * 267}
        rows: {shape: [1031, 33], length: 1031, axis: 0}
        columns: {shape: [9, 4099], length: 4099, axis: 1}
    inputs:
      x: {shape: shape}
      condition: {shape: [length]}
  changing:
    why: Nothing may be kept, and the size of the result follows each run's condition.
    opsets: [11, newest]
    choices:
      T: [float32, int64]
      axis: [null, 0]
      layout:
        none-kept: {some: false}
        no-condition: {length: 0}
        no-rows: {rows: 0, length: 0}
        new-condition: {some: run != 1, runs: 4}
        dynamic: {rows: 9 - 3 * run, length: rows, runs: 3}
    define: {rows: 7, length: 7, some: true}
    inputs:
      x: {shape: [rows, 3], pattern: varied}
      condition: {shape: [length], fill: some and value}
examples:
  - {given: {x: [[1, 2], [3, 4], [5, 6]], condition: [false, true], axis: 0}, expect: {y: [[3, 4]]}}
  - {given: {x: [[1, 2], [3, 4], [5, 6]], condition: [false, true, false, false, true]}, expect: {y: [2, 5]}}
