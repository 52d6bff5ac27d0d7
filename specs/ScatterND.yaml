# yaml-language-server: $schema=spec.schema.json
format: 2
op: ScatterND
extends: [tuple-indices, scattering, scatter-reductions]
rule: A copy of x, with each slice of updates written or reduced into the slice that its tuple of indices names.
source: https://onnx.ai/onnx/operators/onnx__ScatterND.html
signatures:
  11: {T: [ieee-floats, integers, bool], Tind: [int64]}
  13: {T: [numbers, bool], Tind: [int64]}
  16: {T: [numbers, bool], Tind: [int64]}
  18: {T: [numbers, bool], Tind: [int64]}
  29: {T: [numbers, bool], Tind: [int32, int64]}
requires:
  x and the indices have an axis: rank(x) > 0 and rank(indices) > 0
  a tuple indexes no more axes than x has: depth_of_tuples <= rank(x)
  there is one slice of updates for each tuple: >
    rank(updates) == count(tuples) + count(slice_shape) and not anywhere(shape(updates) != [*tuples, *slice_shape])
  an empty axis has no slice to name: prod(indexed)[0] > 0 or prod(tuples)[0] == 0
meaning:
  batches: 0
  slice_size: prod(slice_shape)[0]
  places: reshape(reshape(slice_number, [*tuples, 1]) * slice_size + range(slice_size), shape(updates))
corners:
  negative-index:
    until: 13
    when: anywhere(indices < 0)
    may_refuse: true
    readings:
      from-the-end: {why: "Only version 16 says that an index may be negative, but the prose's equation is in numpy."}
examples:
  - {given: {x: [1, 2, 3, 4], indices: [[3], [-3]], updates: [9, 10]}, expect: {y: [1, 10, 3, 9]}}
  - given: {x: [[1, 2], [3, 4]], indices: [[0], [0]], updates: [[3, 4], [5, 6]], reduction: "'mean'"}
    expect: {y: [[3, 4], [3, 4]]}
  - given: {x: [[1, 2], [3, 4]], indices: [[1, 0], [-1, -2]], updates: [2, 5], reduction: "'mul'"}
    expect: {y: [[1, 2], [30, 4]]}
families:
  every-dtype:
    why: A copy must keep every bit, in every version.
    crossed: [version]
    inputs:
      x: {shape: [7, 5], pattern: varied}
      indices: {shape: [4, 1], fill: (3 * row + 1) % 7}
      updates: {shape: [4, 5], pattern: varied}
  tuples:
    why: Each index of a tuple has the bounds and the stride of its own axis, and a tuple names an element or a slice.
    opsets: [11, 18, newest]
    crossed: [version, reduction]
    choices:
      T: [float32]
      reduction: {default: null, none: "'none'", add: "'add'", mul: "'mul'", max: "'max'", min: "'min'", mean: "'mean'"}
      length: {no-index: 0, singles: 1, pairs: 2, triples: 3}
      slice_shape: {elements: [], rows: [5], planes: [2, 3]}
      tuples: {one-tuple: [], listed-one: [1], list: [3], matrix: [2, 2], crowded: [2, 13]}
      indexed: {unequal: [5, 3, 2], square: [4, 4, 4], with-ones: [4, 1, 2]}
      sign: [positive, negative, mixed]
      forms:
        default: {}
        constant-table: {table_form: constant}
        constant-indices: {index_form: constant}
        constant-updates: {update_form: constant}
    define:
      table_form: fed
      index_form: fed
      update_form: fed
      bounds: indexed[:length]
      combining: present(reduction) and reduction != 'none'
      since: 0 if absent(reduction) else 29 if reduction == 'mean' else 18 if reduction == 'max' or reduction == 'min' else 16
    require:
      - version >= since
      - version >= 29 or length > 0  # the first to mention an empty tuple
      - length + count(slice_shape) > 0
      - combining or prod(tuples) <= prod(bounds)
    inputs:
      x: {shape: [bounds, slice_shape], form: table_form}
      indices:
        role: index
        size: 60  # a multiple of every bound
        shape: [tuples, length]
        pattern: sign
        fill: (value if combining else (37 * row + 1) // flat_strides(bounds)) % bounds - where(value < 0, bounds, 0)
        form: index_form
      updates: {shape: [tuples, slice_shape], form: update_form}
  sizes:
    why: A narrow offset shows only in a large table, shapes may be empty or change, and no run may see an earlier one's updates.
    opsets: [13, 18, newest]
    crossed: [version]
    choices:
      T: [float32, uint8]
      layout:
        long-axis: {bounds: [2**16 + 2**12], sent: 2051}
        large-matrix: {bounds: [263, 257], sent: 2**12 + 3}
        long-rows: {bounds: [67], slice_shape: [515], sent: 33}
        no-tuples: {bounds: [3], slice_shape: [2], sent: 0}
        empty-slices: {bounds: [3], slice_shape: [0], sent: 2}
        dynamic: {bounds: [7 - 2 * run], slice_shape: [2], sent: 1 + run, runs: 3}
        constant-table: {bounds: [7], sent: 2, runs: 3, table_form: constant}
    define: {table_form: fed, slice_shape: []}
    inputs:
      x: {shape: [bounds, slice_shape], pattern: varied, form: table_form}
      indices: {shape: [sent, count(bounds)], fill: (37 * row + run + 1) // flat_strides(bounds) % bounds}
      updates: {shape: [sent, slice_shape], pattern: varied}
  reductions: &one-index-a-row {define: {index_shape: [sent, 1]}}
  chosen-values: *one-index-a-row
  contention: *one-index-a-row
