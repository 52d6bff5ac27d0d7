# `scattering` by `element-indices`. The indices along the axis all differ, unless a reduction combines their updates.
requires:
  there is one update for each index: rank(updates) == rank(indices) and not anywhere(shape(updates) != shape(indices))
families:
  every-dtype:
    why: A copy must keep every bit, in every version and with either type of index.
    crossed: [version]
    define: {axis: 1}
    inputs:
      x: {shape: [5, 7], pattern: varied}
      indices: {shape: [5, 4], fill: (3 * place + row) % 7}
      updates: {shape: [5, 4], pattern: varied}
  axes:
    why: The indices may be shorter than x on any axis, so the two have different strides.
    choices:
      T: [float32]
      dimensions: {rank1: 1, rank2: 2, rank3: 3, rank4: 4}
      axis: [null, 0, 1, 2, -1, -2, -3]
      sizes:
        unequal: 5 - range(dimensions) % 3
        square: 0 * range(dimensions) + 4
        ones-beside: where(on_axis, 5, 1)
      index_shape:
        same: sizes
        one-along: where(on_axis, 1, sizes)
        shorter: maximum(sizes - 1, 1)
        one-beside: where(on_axis, 2, 1)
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
      combining: false
      taken: axis if present(axis) else 0
      on_axis: range(dimensions) == taken % dimensions
      length: sum(where(on_axis, sizes, 0))[0]
    require: [-dimensions <= taken < dimensions, version >= 11 or sign == positive]
    inputs:
      x: {shape: sizes, form: table_form}
      indices:
        role: index
        size: length
        shape: index_shape
        along: taken
        pattern: sign
        fill: value if combining else (37 * place + row + 1) % length - where(value < 0, length, 0)
        form: index_form
      updates: {shape: index_shape, form: update_form}
  sizes:
    why: A narrow index shows only on a long axis, shapes may be empty or change, and no run may see an earlier one's updates.
    opsets: [9, 18, newest]
    crossed: [version]
    choices:
      T: [float32, uint8]
      layout:
        long-axis: {sizes: [2**16 + 2**12], axis: 0, index_shape: [2051]}
        many-rows: {sizes: [3, 131, 67], axis: 2, index_shape: [3, 130, 33]}
        no-indices: {sizes: [3, 4], axis: 1, index_shape: [3, 0]}
        empty-beside: {sizes: [0, 4], axis: 1, index_shape: [0, 2]}
        dynamic: {sizes: [2 + run, 7 - 2 * run], axis: 1, index_shape: [2, 1 + run], runs: 3}
        constant-table: {sizes: [2, 7], axis: 1, index_shape: [2, 2], runs: 3, table_form: constant}
    define: {table_form: fed}
    inputs:
      x: {shape: sizes, pattern: varied, form: table_form}
      indices: {shape: index_shape, along: axis, fill: "(37 * place + row + run) % sizes[axis]"}
      updates: {shape: index_shape, pattern: varied}
