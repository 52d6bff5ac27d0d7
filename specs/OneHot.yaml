# yaml-language-server: $schema=spec.schema.json
format: 2
op: OneHot
rule: A new axis of `depth` elements, with the second of the values at each index and the first elsewhere.
source: https://onnx.ai/onnx/operators/onnx__OneHot.html
signatures:
  9: {T: [ieee-floats, integers, bool], Tind: [ieee-floats, integers], Tdepth: [ieee-floats, integers]}
  11: {T: [ieee-floats, integers, bool], Tind: [ieee-floats, integers], Tdepth: [ieee-floats, integers]}
  28: {T: [numbers, bool], Tind: [ieee-floats, integers], Tdepth: [ieee-floats, integers]}
inputs: {indices: Tind, depth: Tdepth, values: T}
attributes:
  axis: {type: int, default: -1}
outputs: {y: T}
requires:
  the axis is one of those of the output: -rank(indices) - 1 <= axis <= rank(indices)
  the depth is one positive number: rank(depth) <= 1 and prod(shape(depth))[0] == 1 and classes > 0
  there are two values: rank(values) == 1 and shape(values)[0] == 2
shapes: {y: "[*shape(indices)[:along], classes, *shape(indices)[along:]]"}
meaning:
  along: axis % (rank(indices) + 1)
  # The prose casts a depth and indices that are not integers to int64.
  classes: cast(reshape(depth, []), int64)
  index: trunc(reshape(indices, [*shape(indices)[:along], 1, *shape(indices)[along:]]))
  class_number: reshape(range(classes), [classes, *(0 * shape(indices)[along:] + 1)])
  y: where(index == class_number or index == class_number - classes, values[1], values[0])
corners:
  index-beyond-int64:
    when: isfloat(Tind) and not -2.0**63 <= index < 2.0**63
    readings:
      undefined: {why: Cast does not define an int64 for it., undefined: true}
  negative-index:
    until: 9
    when: index < 0
    may_refuse: true
    readings:
      undefined: {why: Version 9 says that the indices must not be negative., undefined: true}
  negative-axis:
    until: 9
    when: axis < -1
    may_refuse: true
    readings:
      from-the-end: {why: "Only version 11 says that an axis may be below -1, and it has no other sense."}
examples:
  - given: {indices: [0, -1, 3, -4], depth: 3, values: [2, 5]}
    types: {T: float32, Tind: int64, Tdepth: int64}
    expect: {y: [[5, 2, 2], [2, 2, 5], [2, 2, 2], [2, 2, 2]]}
  - given: {indices: [1.9, -0.5, -1.5], depth: [2.7], values: [0, 1], axis: 0}
    types: {T: float32, Tind: float32, Tdepth: float32}
    expect: {y: [[0, 1, 0], [1, 0, 1]]}
families:
  every-dtype:
    why: Each of the three inputs has a dtype of its own, and the values must keep every bit.
    opsets: [11]
    define: {depth: 5}
    inputs: &every-class
      indices: {role: index, size: depth, shape: [2, 7], pattern: positive}
      values: {values: [lowest(T), highest(T)]}
  other-versions:
    why: The oldest and the newest version have every dtype too.
    opsets: [9, newest]
    crossed: [version]
    strength: 1
    define: {depth: 5}
    inputs: *every-class
  axes:
    why: The new axis may stand anywhere, and a negative index counts from the end. One out of range is hot nowhere.
    crossed: [version]
    choices:
      T: [float32]
      Tind: [int64, int32, float32]
      Tdepth: [int64, int32, float32]
      axis: [null, 0, 1, 2, -1, -2, -3]
      sizes: {single: [1], list: [7], matrix: [2, 5], square: [4, 4], cube: [2, 3, 5]}
      depth: {depth4: 4, listed-depth: [3], depth1: 1}
      spread:
        inside: {bound: "sum(depth + [0])", sign: positive}
        too-large: {bound: "2 * sum(depth + [0])", sign: positive}
        from-the-end: {bound: "sum(depth + [0])", sign: negative}
        either-side: {bound: "2 * sum(depth + [0]) + 1", sign: mixed}
      forms:
        default: {}
        fed-values: {value_form: fed}
        fed-depth: {depth_form: fed}
        constant-indices: {index_form: constant, value_form: fed}
    define: {index_form: fed, depth_form: constant, value_form: constant, values: [2, 7]}
    require:
      - absent(axis) or -count(sizes) - 1 <= axis <= count(sizes)
      - version >= 11 or sign == positive and (absent(axis) or axis >= -1)
      - Tdepth == Tind or Tind == int64  # the combinations that exporters write
    inputs:
      indices: {role: index, size: bound, shape: sizes, pattern: sign, form: index_form}
      depth: {form: depth_form}
      values: {form: value_form}
  chosen-indices:
    why: A float is cut toward 0 before its range is tested, and an index must not be narrowed.
    opsets: [11, newest]
    crossed: [version, Tind, Tdepth]
    choices:
      T: [float32]
      Tdepth: [int64, float32]
    define: {depth: 3.75 if isfloat(Tdepth) else 3, values: [0, 1]}
    inputs:
      indices:
        values: [0, 2, 3, -3, -4, 0.5, 1.5, 2.75, -0.5, -1.5, -3.5, 257, 2**16 + 1, 2**32 + 1, 1 - 2**32, lowest(Tind), highest(Tind)]
        keep: not isfloat(Tind) or abs(value) < 2**63
  chosen-values:
    why: A kernel that computes off + (on - off) * hot loses the smaller value, and makes NaN of an infinity.
    opsets: [11, newest]
    choices:
      T: [float32, float16]
      Tind: [int64]
      Tdepth: [int64]
      values: {attention-mask: [-inf, 0], far-apart: [highest(T), 0.1], hot-nan: [1, nan], inverted: [1, 0]}
      value_form: [constant, fed]
    define: {depth: 3}
    inputs:
      indices: {role: index, size: depth, shape: [5]}
      values: {form: value_form}
  sizes:
    why: A class number in a narrow type shows only with many classes, and shapes and the depth may be empty or change.
    opsets: [11, newest]
    choices:
      T: [float32]
      Tind: [int64]
      Tdepth: [int64]
      axis: [null, 0]
      layout:
        many-classes: {sizes: [3], depth: 2**16 + 3}
        many-indices: {sizes: [3, 1031], depth: 17}
        no-indices: {sizes: [2, 0], depth: 3}
        dynamic: {sizes: [1 + 3 * run], depth: 3, runs: 3}
        moving-depth: {sizes: [5], depth: 6 - 2 * run, runs: 3}
    define: {values: [0, 1]}
    inputs:
      indices: {role: index, size: depth, shape: sizes}
      depth: {form: fed}
