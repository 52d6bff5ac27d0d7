# yaml-language-server: $schema=spec.schema.json
format: 2
op: GatherElements
extends: [element-indices, moved-strings]
rule: Each element is that of x at the same coordinates, but for the one along the axis, which the index gives.
source: https://onnx.ai/onnx/operators/onnx__GatherElements.html
signatures:
  11: {T: [ieee-floats, integers, bool, string], Tind: [int32, int64]}
  13: {T: [numbers, bool, string], Tind: [int32, int64]}
inputs: {x: T, indices: Tind}
outputs: {y: T}
shapes: {y: shape(indices)}
meaning:
  y: take(reshape(x, [-1]), places, 0)
examples:
  - {given: {x: [[1, 2], [3, 4]], indices: [[0, 0], [1, 0]], axis: 1}, expect: {y: [[1, 1], [4, 3]]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], indices: [[-1, 0]]}, expect: {y: [[4, 2]]}, reject: {y: [[1, 5]]}}
families:
  strings:
    choices: {axis: [0, 1, 2]}
    inputs:
      indices: {shape: [3, 2, 4], role: index, size: 2, pattern: positive}
  every-dtype:
    why: A copy must keep every bit, in every version and with either type of index.
    crossed: [version]
    choices:
      axis: [null, 1]
    inputs:
      x: {shape: [7, 7], pattern: varied}
      indices: {role: index, size: 7, shape: [6, 5], pattern: positive}
  axes:
    why: The indices may be shorter than x off the axis, so the two have different strides, and longer along it.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8, int64]
      dimensions: {rank1: 1, rank2: 2, rank3: 3, rank4: 4, rank5: 5}
      axis: [null, 0, 1, 2, 3, -1, -2, -3]
      sizes:
        unequal: 3 + range(dimensions) % 3
        square: 0 * range(dimensions) + 3
        ones-beside: where(on_axis, 5, 1)
        one-to-take: where(on_axis, 1, 3)
      index_shape:
        same: sizes
        one-along: where(on_axis, 1, sizes)
        longer-along: where(on_axis, sizes + 4, sizes)
        shorter-beside: where(on_axis, sizes, maximum(sizes - 1, 1))
        one-beside: where(on_axis, 4, 1)
      sign: [positive, negative, mixed]
      forms:
        default: {}
        constant-table: {table_form: constant}
        constant-indices: {index_form: constant}
    define: {table_form: fed, index_form: fed, on_axis: range(dimensions) == (axis % dimensions if present(axis) else 0)}
    require: [absent(axis) or -dimensions <= axis < dimensions]
    inputs:
      x: {shape: sizes, pattern: varied, form: table_form}
      indices: {role: index, size: "sum(where(on_axis, sizes, 0))", shape: index_shape, pattern: sign, form: index_form}
  sizes:
    why: A narrow index shows only on a long axis, rows are split among threads, and shapes may be empty or change.
    opsets: [newest]
    choices:
      T: [float32, uint8]
      layout:
        long-axis: {sizes: [2**16 + 2**12], axis: 0, index_shape: [259]}
        long-first-axis: {sizes: [2051, 33], axis: 0, index_shape: [67, 33]}
        many-rows: {sizes: [3, 131, 67], axis: 2, index_shape: [3, 130, 33]}
        no-indices: {sizes: [3, 4], axis: 1, index_shape: [3, 0]}
        empty-beside: {sizes: [0, 4], axis: 1, index_shape: [0, 2]}
        dynamic: {sizes: [2 + run, 7 - 2 * run], axis: 1, index_shape: [2, 1 + 3 * run], runs: 3}
      sign: [positive, negative]
    inputs:
      x: {shape: sizes, pattern: varied}
      indices: {role: index, size: "sizes[axis]", shape: index_shape, pattern: sign}
