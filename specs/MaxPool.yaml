# yaml-language-server: $schema=spec.schema.json
format: 2
op: MaxPool
extends: [pooling, pooled-maximum, pools]
rule: The greatest element of each window, padding left out, and its index in the flattened input.
source: https://onnx.ai/onnx/operators/onnx__MaxPool.html
signatures:
  1: {T: [ieee-floats]}
  8: {T: [ieee-floats]}
  10: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  12: {T: [ieee-floats, int8, uint8]}
  22: {T: [floats, int8, uint8]}
attributes:
  ceil_mode: {since: 10}
  dilations: {since: 10}
  storage_order: {type: int, default: 0, since: 8}
outputs: {Indices: int64}
optional_outputs: [Indices]
requires:
  there are indices only from version 8: version >= 8 or output_count == 1
shapes: {Indices: result_shape}
meaning:
  error: 0
  elements: prod(shape(x))[0]
  column_major: present(storage_order) and storage_order == 1
  # "The indices are computed as flatten 1-D tensor, and the indices do not consider padding."
  numbering: >
    transpose(reshape(range(elements), [*shape(x)[:2], *sizes[::-1]]), [0, 1, *range(rank(x))[:1:-1]])
    if column_major else range(elements)
  candidates: take(reshape(numbering, planes), taps, 2)
  is_selectable: inside and not members < largest(members)
  Indices: reshape(least(where(is_selectable, candidates, elements)), result_shape)
corners:
  last-window:
    readings:
      kept-or-dropped: {any_size: [y, Indices]}
  column-major:
    when: column_major and planes[0] * planes[1] > 1
    consistent: true
    readings:
      each-channel: {why: "The attribute speaks of rows and columns, which are the axes within a channel."}
      whole-tensor:
        why: The attribute is the storage order of the tensor, and turns an n-tuple into one integer.
        set: {numbering: "transpose(reshape(range(elements), shape(x)[::-1]), range(rank(x))[::-1])"}
  tie:
    since: 8
    when: not disputed and anywhere(sum(is_selectable) > 1)
    readings:
      any-of-them:
        why: The indices are those of "the selected values", and nothing says which of equal values is selected.
        holds:
          each index is that of a greatest element of its window: >
            any(is_selectable and candidates == reshape(Indices, [*result_shape, 1])) or any(isnan(members))
families:
  geometry:
    choices:
      indices:
        default: {}
        indices: {indexed: true}
        rows: {indexed: true, storage_order: 0}
        columns: {indexed: true, storage_order: 1}
    define: {indexed: false}
    outputs: {Indices: indexed and version >= 8}
  usual-windows:
    crossed: [indexed]
    choices:
      indexed: [false, true]
    outputs: {Indices: indexed}
  indices:
    why: An index counts through the batch and the channels, skips the padding, and must name a greatest element.
    opsets: [8, newest]
    main_dtypes: [float32]
    choices:
      rank: {1d: {size: [9]}, 2d: {size: [5, 7]}, square: {size: [6, 6]}, 3d: {size: [3, 5, 4]}}
      storage_order: [null, 0, 1]
      padding: [0, 1]
      batch: {one-channel: [1, 1], several: [2, 3]}
      data: {ties: whole, distinct: mixed}
    define: {kernel_shape: 0 * size + 2, strides: 0 * size + 2, pads: [0 * size + padding, 0 * size]}
    inputs:
      x: {shape: [batch, size], pattern: data}
    outputs: {Indices: "true"}
  extremes:
    why: A maximum that starts from 0 or from the lowest finite value is wrong, or has no index, where nothing exceeds that.
    crossed: [version, T]
    choices:
      data:
        lowest: {bottom: lowest(T)}
        minus-infinity: {bottom: -inf if isfloat(T) else lowest(T) + 1}
      indexed: [false, true]
      rank: {1d: {size: [12]}, 2d: {size: [4, 12]}}
    define: {kernel_shape: 0 * size + 2, pads: [0 * size + 1, 0 * size]}
    inputs:
      x: {shape: [1, 2, size], fill: "where(place < 5, bottom, where(place == 9, highest(T), value))"}
    outputs: {Indices: indexed and version >= 8}
  at-scale:
    choices:
      indices: {default: {indexed: false}, indices: {indexed: true}, columns: {indexed: true, storage_order: 1}}
    outputs: {Indices: indexed}
examples:
  - given: {x: [[[-2, -4, -1]]], kernel_shape: [2], pads: [1, 1]}
    expect: {y: [[[-2, -2, -1, -1]]], Indices: [[[0, 0, 2, 2]]]}
    reject: {y: [[[0, -4, -4, 0]]], Indices: [[[1, 1, 3, 3]]]}
  - given: {x: [[[[1, 2, 9], [7, 5, 6]]]], kernel_shape: [2, 2], storage_order: 1}
    expect: {y: [[[[7, 9]]]], Indices: [[[[1, 4]]]]}
  - {given: {x: [[[1, 2, 3, 4]]], kernel_shape: [1], strides: [2], ceil_mode: 1}, expect: {y: [[[1, 3]]]}}
  - {given: {x: [[[1, 9, 3, 4]]], kernel_shape: [2], dilations: [2]}, expect: {y: [[[3, 9]]]}}
