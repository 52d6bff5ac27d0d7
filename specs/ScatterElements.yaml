# yaml-language-server: $schema=spec.schema.json
format: 2
op: ScatterElements
extends: [element-indices, scattering, scatter-reductions, element-scatters]
rule: A copy of x, with each update written or reduced at its own coordinates, but for the one that its index gives.
source: https://onnx.ai/onnx/operators/onnx__ScatterElements.html
signatures:
  11: {T: [ieee-floats, integers, bool], Tind: [int32, int64]}
  13: {T: [numbers, bool], Tind: [int32, int64]}
  16: {T: [numbers, bool], Tind: [int32, int64]}
  18: {T: [numbers, bool], Tind: [int32, int64]}
  29: {T: [numbers, bool], Tind: [int32, int64]}
examples:
  - {given: {x: [[1, 2], [3, 4]], indices: [[-1, 0]], updates: [[7, 8]]}, expect: {y: [[1, 8], [7, 4]]}}
  - given: {x: [1, 2, 3], indices: [0, -3, 1], updates: [10, 20, 30], reduction: "'add'"}
    expect: {y: [31, 32, 3]}
    reject: {y: [21, "above(32, T)", "above(3, T)"]}
  - given: {x: [-5, -2], indices: [0, 0], updates: [-4, -6], reduction: "'max'"}
    expect: {y: [-4, -2]}
  - given: {x: [-1, 5], indices: [0, 0], updates: [-2, -4], reduction: "'mean'"}
    types: {T: int32, Tind: int64}
    expect: {y: [-3, 5]}
families:
  axes:
    opsets: [11, 18, newest]
    crossed: [version, reduction]
    choices:
      reduction: {default: null, none: "'none'", add: "'add'", mul: "'mul'", max: "'max'", min: "'min'", mean: "'mean'"}
      index_shape:
        longer-along: where(on_axis, sizes + 4, sizes)
    define:
      combining: present(reduction) and reduction != 'none'
      since: 0 if absent(reduction) else 29 if reduction == 'mean' else 18 if reduction == 'max' or reduction == 'min' else 16
    require: [-dimensions <= taken < dimensions, version >= since, combining or index_shape <= sizes]
  reductions: &one-index-each {define: {index_shape: [sent, width]}}
  chosen-values: *one-index-each
  contention: *one-index-each
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [18]
    crossed: [layout, reduction]
    strength: 1
    choices:
      T: [float32]
      reduction: [add, mul, max, min]
      layout:
        long-axis: {sizes: [3, 259], axis: -1, index_shape: [2, 263]}
        many-rows: {sizes: [259, 5], axis: 1, index_shape: [258, 7]}
        middle: {sizes: [2, 5, 67], axis: 1, index_shape: [2, 7, 65]}
    inputs:
      x: {shape: sizes, pattern: whole}
      indices: {role: index, size: "sizes[axis]", shape: index_shape}
      updates: {shape: index_shape, pattern: whole}
