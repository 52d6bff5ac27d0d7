# yaml-language-server: $schema=spec.schema.json
format: 2
op: GatherND
extends: [tuple-indices, moved-strings]
rule: The slices of x that the tuples of indices name, each within its own batch.
source: https://onnx.ai/onnx/operators/onnx__GatherND.html
signatures:
  11: {T: [ieee-floats, integers, bool, string], Tind: [int64]}
  12: {T: [ieee-floats, integers, bool, string], Tind: [int64]}
  13: {T: [numbers, bool, string], Tind: [int64]}
  29: {T: [numbers, bool, string], Tind: [int32, int64]}
inputs: {x: T, indices: Tind}
attributes:
  batch_dims: {type: int, default: 0, since: 12}
outputs: {y: T}
requires:
  x and the indices have more axes than the batch: 0 <= batches < minimum(rank(x), rank(indices))
  x and the indices have the same batch: not anywhere(shape(x)[:batches] != shape(indices)[:batches])
  a tuple indexes at least one axis, and no more than follow the batch: 1 <= depth_of_tuples <= rank(x) - batches
  an empty axis has no slice to name: prod(indexed)[0] > 0 or prod(tuples)[0] == 0
shapes: {y: "[*tuples, *slice_shape]"}
meaning:
  batches: batch_dims if present(batch_dims) else 0
  batch_size: prod(tuples[:batches])[0]
  batch_number: reshape(range(batch_size), [*tuples[:batches], *(0 * tuples[batches:] + 1)])
  slices: reshape(x, [batch_size * prod(indexed)[0], *slice_shape])
  y: take(slices, batch_number * prod(indexed)[0] + slice_number, 0)
examples:
  - {given: {x: [[0, 1], [2, 3]], indices: [[0, 0], [1, -1]]}, expect: {y: [0, 3]}}
  - given: {x: [[[0, 1], [2, 3]], [[4, 5], [6, 7]]], indices: [[1], [0]], batch_dims: 1}
    expect: {y: [[2, 3], [4, 5]]}
    reject: {y: [[4, 5], [0, 1]]}
families:
  strings:
    choices: {depth: [1, 2, 3]}
    inputs:
      indices: {shape: [5, depth], role: index, size: 2, pattern: positive}
  every-dtype:
    why: A copy must keep every bit, of single elements and of slices.
    crossed: [version]
    choices:
      length: {elements: 2, rows: 1}
    inputs:
      x: {shape: [7, 7], pattern: varied}
      indices: {role: index, size: 7, shape: [19, length]}
  tuples:
    why: Each index of a tuple has the bounds and the stride of its own axis, which comes after those of the batch.
    crossed: [version, batch_dims]
    choices:
      T: [float32]
      batch_dims: [null, 0, 1, 2]
      length: {singles: 1, pairs: 2, triples: 3}
      slice_shape: {elements: [], rows: [5], planes: [2, 3]}
      tuples: {one-tuple: [], listed-one: [1], list: [6], matrix: [2, 4]}
      sizes:
        unequal: {batch: "[2, 3]", indexed: "[5, 3, 4]"}
        square: {batch: "[3, 3]", indexed: "[3, 3, 3]"}
        with-ones: {batch: "[1, 2]", indexed: "[4, 1, 2]"}
      sign: [positive, negative, mixed]
      forms:
        default: {}
        constant-table: {table_form: constant}
        constant-indices: {index_form: constant}
    define:
      table_form: fed
      index_form: fed
      leading: batch[:batch_dims if present(batch_dims) else 0]
      bounds: indexed[:length]
    inputs:
      x: {shape: [leading, bounds, slice_shape], pattern: varied, form: table_form}
      indices:
        role: index
        size: 60  # a multiple of every bound
        shape: [leading, tuples, length]
        pattern: sign
        fill: value % bounds - where(value < 0, bounds, 0)
        form: index_form
  sizes:
    why: A narrow offset shows only in a large table, tuples are split among threads, and shapes may be empty or change.
    opsets: [13, newest]
    crossed: [version]
    choices:
      T: [float32, uint8]
      layout:
        long-axis: {sizes: [bound], bound: 2**16 + 2**12, index_shape: [259, 1]}
        large-matrix: {sizes: [bound, bound], bound: 259, index_shape: [2**12 + 3, 2]}
        many-batches: {sizes: [67, bound, 17], bound: 33, index_shape: [67, 9, 1], batch_dims: 1}
        no-tuples: {sizes: [bound, 2], index_shape: [0, 1]}
        empty-slices: {sizes: [bound, 0], index_shape: [2, 1]}
        empty-batch: {sizes: [0, bound], index_shape: [0, 2, 1], batch_dims: 1}
        dynamic: {sizes: [1 + run, bound, 2], bound: 7 - 2 * run, index_shape: [1 + run, 3, 1], batch_dims: 1, runs: 3}
      sign: [positive, negative]
    define: {bound: 3}
    inputs:
      x: {shape: sizes, pattern: varied}
      indices: {role: index, size: bound, shape: index_shape, pattern: sign}
