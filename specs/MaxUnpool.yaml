# yaml-language-server: $schema=spec.schema.json
format: 2
op: MaxUnpool
rule: Zeros, with each element of x at its index into the flattened result.
source: https://onnx.ai/onnx/operators/onnx__MaxUnpool.html
signatures:
  9: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  22: {T: [floats]}
inputs:
  x: T
  indices: int64
  output_shape: {type: int64, shape: list, optional: true}
attributes:
  kernel_shape: {type: ints, required: true}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  there is an index for each element: rank(indices) == rank(x) > 2 and not anywhere(shape(indices) != shape(x))
  there is a size, a stride and two pads for each axis: >
    count(kernel_shape) == axes and (absent(strides) or count(strides) == axes) and (absent(pads) or count(pads) == 2 * axes)
  the result has the rank of x, and no negative size: count(result_shape) == rank(x) and not anywhere(result_shape < 0)
shapes: {y: result_shape}
meaning:
  axes: rank(x) - 2
  # The prose says only that it inverts a MaxPool. This is the least such size, as ONNX's shape inference has it.
  unpooled: >
    (shape(x)[2:] - 1) * (strides if present(strides) else 1) + kernel_shape
    - (pads[:axes] + pads[axes:] if present(pads) else 0)
  result_shape: output_shape if present(output_shape) else [*shape(x)[:2], *unpooled]
  elements: prod(result_shape)[0]
  places: reshape(indices, [-1])
  values: reshape(x, [-1])
  # The last element is a spare, for the indices that mark nothing.
  flat: scatter(broadcast(0, [elements + 1]), places, values, 0)
  y: reshape(flat[:-1], result_shape)
  overwritten: take(flat, places, 0) != values and not (isnan(values) and isnan(take(flat, places, 0)))
  repeats: anywhere(sort(places)[1:] == sort(places)[:-1])
corners:
  index-out-of-range:
    when: anywhere(not 0 <= indices < elements)
    may_refuse: true
    readings:
      undefined: {why: The prose gives the indices a range., undefined: true}
  two-values-for-one-place:
    when: >
      repeats and reshape(scatter(broadcast(false, [elements + 1]), where(overwritten, places, elements), true, 0)[:-1],
      result_shape)
    readings:
      undefined: {why: "No MaxPool gives two values one index, and nothing says which would win.", undefined: true}
families:
  geometry:
    why: The attributes decide the shape unless output_shape does, and an index counts through the batch and the channels.
    crossed: [version]
    main_dtypes: [float32]
    choices:
      rank: {1d: {size: [5]}, 2d: {size: [3, 4]}, square: {size: [3, 3]}, 3d: {size: [2, 3, 2]}}
      kernel_shape: {kernel2: 0 * size + 2, kernel-unequal: 2 + position(size) + count(size) % 2}
      strides: {default: null, strides1: 0 * size + 1, strides2: 0 * size + 2, strides-unequal: 3 - position(size)}
      padding: {default: {}, pads0: {begin: 0 * size}, pads-begin: {begin: 0 * size + 1}}
      result: {default: {}, same-shape: {more: 0, parameters: constant}, larger: {more: 1, parameters: fed}}
      batch: {one-channel: [1, 1], several: [2, 3]}
    define:
      both_ends: [begin, 0 * size]
      pads: both_ends if present(begin) else begin
      inferred: (size - 1) * (strides if present(strides) else 1) + kernel_shape - (begin if present(begin) else 0)
      image: inferred + (more if present(more) else 0)
      whole_shape: [batch, image]
      output_shape: whole_shape if present(more) else more
      room: prod(image)[0] // prod(size)[0]
    inputs:
      x: {shape: [batch, size], pattern: varied}
      indices:
        role: index
        size: room
        pattern: positive
        shape: [batch, size]
        along: [2 + position(size)]
        fill: row * prod(image)[0] + place * prod(image)[0] // prod(size)[0] + value
      output_shape: {form: parameters}
  overlapping:
    why: Windows that overlap select one element twice, and it must not be added up.
    choices:
      T: [float32, float16]
      form: [constant, fed]
    define: {kernel_shape: [2]}
    inputs:
      x: {shape: [2, 3, 8], fill: 1 + row + place // 2 / 8}
      indices: {shape: [2, 3, 8], fill: 9 * row + place // 2 * 2 + 1, form: form}
  dynamic:
    why: Each run must start from zeros, and a large result is split among threads.
    choices:
      T: [float32]
      changing: {batch: {batch: 2 - run % 2}, only-values: {batch: 2}}
    define: {runs: 3, kernel_shape: [2, 2], strides: [2, 2]}
    inputs:
      x: {shape: [batch, 8, 9, 17]}
      indices: {role: index, size: 4, pattern: positive, shape: [batch, 8, 9, 17], along: [0, 1, 2, 3], fill: 4 * place + value}
examples:
  - given: {x: [[[5], [7]]], indices: [[[1], [2]]], kernel_shape: [2]}
    expect: {y: [[[0, 5], [7, 0]]]}
    reject: {y: [[[5, 0], [0, 7]]]}
  - {given: {x: [[[5], [7]]], indices: [[[1], [3]]], kernel_shape: [2], output_shape: [1, 2, 3]}, expect: {y: [[[0, 5, 0], [7, 0, 0]]]}}
