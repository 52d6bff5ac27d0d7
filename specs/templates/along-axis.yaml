# Each element's result depends on its slice along one axis. Before version 13 the input is first flattened to a
# matrix at that axis, so a slice takes in all the later axes too.
extends: negative-axis
inputs: {x: T}
attributes:
  axis: {type: int, default: -1 if version >= 13 else 1}
outputs: {y: T}
reduction: {axes: axis, onward: version < 13}
settings:
  default: {}
  first: {axis: 0}
  second: {axis: 1}
  second-last: {axis: -2}
  fourth: {axis: 3}
main_settings: [default, first]
families:
  flattened:
    why: A runtime that serves every version with one kernel may take one axis where the old ones take all from it on.
    opsets: [7, 11]
    choices:
      axis: [null, 0, 1, 2, -1, -2]
      shape:
        vector: [67]
        matrix: [9, 9]
        cube: [5, 5, 5]
        unequal: [2, 3, 19]
        image: [2, 19, 3, 5]
        pooled: [3, 35, 1, 1]
        rank5: [2, 1, 3, 2, 7]
        long: [3, 13, 79]
        growing: [2, 3 + run, 5 + 12 * run]
      data: {mixed: {data: mixed, offset: 0}, whole: {data: whole, offset: 0}, offset: {data: mixed, offset: 1000}}
    define: {runs: 2, along_axis: axis if present(axis) else 1}
    require: [-count(shape) <= along_axis < count(shape), version > 1 or along_axis >= 0]
    main_dtypes: [float32]
    inputs:
      x: {shape: shape, pattern: data, fill: 4 * value + offset}
