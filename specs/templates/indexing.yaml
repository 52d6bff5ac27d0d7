# `indices` point along one axis of `x`. They may be negative from version 11.
families:
  every-dtype:
    why: A copy must keep every bit, in every version and with either type of index.
    crossed: [version]
    choices:
      layout:
        rows: {shape: [7, 5], length: 7}
        columns: {shape: [5, 7], length: 7, axis: 1}
    inputs:
      x: {shape: shape, pattern: varied}
      indices: {role: index, size: length, shape: [2, 9], pattern: mixed if version >= 11 else positive}
  axes:
    why: The axes of the indices take the place of one axis of the data, which may be counted from the end.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8, int64]
      rank: {rank1: [0], rank2: [0, 1], rank3: [0, 1, 2], rank4: [0, 1, 2, 3]}
      axis: [null, 0, 1, 2, 3, -1, -2, -3, -4]
      sizes:
        unequal: 3 + rank
        square: 0 * rank + 4
        ones-beside: where(rank == taken, 5, 1)
        one-to-take: where(rank == taken, 1, 2 + rank)
      index_shape: {scalar: [], one: [1], list: [4], matrix: [2, 3], cube: [3, 1, 2], longer: [19]}
      sign: [positive, negative, mixed]
      forms:
        default: {}
        constant-table: {table_form: constant}
        constant-indices: {index_form: constant}
    define:
      table_form: fed
      index_form: fed
      taken: axis % count(rank) if present(axis) else 0
    require:
      - absent(axis) or -count(rank) <= axis < count(rank)
      - version >= 11 or sign == positive
    inputs:
      x: {shape: sizes, pattern: varied, form: table_form}
      indices: {role: index, size: "sum(where(rank == taken, sizes, 0))", shape: index_shape, pattern: sign, form: index_form}
  chosen-indices:
    why: Optimisers turn a constant index, or a run of them, into a slice or into nothing.
    opsets: [11, newest]
    choices:
      T: [float32, int64]
      axis: [0, -1]
      indices:
        first: 0
        last: 3
        minus-one: -1
        minus-size: -4
        minus-one-listed: [-1]
        in-order: [0, 1, 2, 3]
        backwards: [3, 2, 1, 0]
        run: [1, 2]
        across-the-end: [-2, -1, 0, 1]
        repeated: [2, 2, 2, 2]
      index_form: [constant, fed, node]
    inputs:
      x: {shape: [4, 4], pattern: varied}
      indices: {form: index_form}
  long-tables:
    why: An index that is kept in a narrow type shows only in a long table, and many indices are split among threads.
    opsets: [newest]
    choices:
      T: [float32, uint8]
      layout:
        long-table: {shape: [length], length: 2**16 + 2**12, index_shape: [259]}
        embedding: {shape: [length, 33], length: 2051, index_shape: [2, 67]}
        many-indices: {shape: [2, length], length: 259, axis: -1, index_shape: [2**14 + 3]}
      sign: [positive, negative]
    inputs:
      x: {shape: shape, pattern: varied}
      indices: {role: index, size: length, shape: index_shape, pattern: sign}
  changing:
    why: No indices give an empty result, and a negative index counts from the end of this run's axis.
    opsets: [11, newest]
    choices:
      T: [float32, int64]
      axis: [0, 1]
      layout:
        no-indices: {index_shape: [0]}
        no-index-rows: {index_shape: [2, 0]}
        empty-beside: {beside: 0}
        dynamic-table: {length: 3 + 4 * (run % 2), runs: 3}
        dynamic-indices: {index_shape: [1 + 4 * run], runs: 3}
      index_form: [constant, fed]
    define: {length: 3, beside: 2, index_shape: [4], runs: 1}
    require: [index_form == fed or runs == 1 or index_shape == 4]
    inputs:
      x: {shape: [length if axis == 0 else beside, beside if axis == 0 else length], pattern: varied}
      indices: {role: index, size: length, shape: index_shape, form: index_form}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      layout:
        long-slices: {shape: [5, 1031], axis: 0, length: 5}
        many-slices: {shape: [259, 5], axis: -1, length: 5}
        middle: {shape: [3, 259, 19], axis: 1, length: 259}
        last: {shape: [3, 1031], axis: 1, length: 1031}
      index_shape: {scalar: [], list: [7], matrix: [5, 7]}
      index_form: [constant, fed]
    inputs:
      x: {shape: shape}
      indices: {role: index, size: length, shape: index_shape, form: index_form}
