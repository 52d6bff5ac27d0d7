# yaml-language-server: $schema=spec.schema.json
format: 2
op: Col2Im
extends: pooled-sum
rule: Each column is a block of the image. Where blocks overlap their elements add up, and the padding is dropped.
source: https://onnx.ai/onnx/operators/onnx__Col2Im.html
signatures:
  18: {T: [numbers, bool]}
inputs:
  x: T
  image_shape: {type: int64, shape: list}
  block_shape: {type: int64, shape: list}
attributes:
  dilations: {type: ints}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  there is a positive block size, stride and dilation for each axis: >
    count(block_shape) == count(stride) == count(dilation) == axes
    and not anywhere(block_shape < 1 or stride < 1 or dilation < 1)
  there are two pads for each axis, none negative: count(padding) == 2 * axes and not anywhere(padding < 0)
  x has a row for each channel and element of a block, and a column for each block: >
    rank(x) == 3 and shape(x)[1] % block_size == 0 and not anywhere(blocks < 1) and shape(x)[2] == prod(blocks)[0]
shapes: {y: "[shape(x)[0], shape(x)[1] // block_size, *image_shape]"}
meaning:
  axes: count(image_shape)
  stride: strides if present(strides) else broadcast(1, [axes])
  dilation: dilations if present(dilations) else broadcast(1, [axes])
  padding: pads if present(pads) else broadcast(0, [2 * axes])
  block_size: prod(block_shape)[0]
  blocks: (image_shape + padding[:axes] + padding[axes:] - (block_shape - 1) * dilation - 1) // stride + 1
  result_shape: "[shape(x)[0], shape(x)[1] // block_size, *image_shape]"
  # "The blocks are enumerated in increasing lexicographic-order of their indices."
  origins: window_origins(image_shape, blocks, block_shape, stride, dilation, padding[:axes])
  planes: reshape(x, [*result_shape[:2], block_size * shape(x)[2]])
  members: take(pad(planes, [1, 0], cast(0, T)), where(origins < 0, 0, position(origins) * shape(x)[2] + origins + 1), 2)
  y: total != 0 if T == bool else total
  large: T != bool and anywhere(not mass <= highest(T))
  exactly: nonzero <= 1 or reshape(all(members == floor(members)), result_shape) and mass <= 2 / epsilon(T)
corners:
  overlapping-truths:
    when: T == bool and nonzero > 1
    readings:
      undefined: {why: Nothing says what true and true add up to., undefined: true}
accuracy:
  unit: u * mass
  ulps: where(exactly, 0, additions)
  source: TOSA dot products
families:
  geometry:
    why: Each attribute changes where a block lands, and code for one often forgets another.
    main_dtypes: [float32]
    crossed: [rank]
    choices:
      T: [float32, float16]
      rank: {2d: {spatial: [0, 1]}, 3d: {spatial: [0, 1, 2]}}
      image_shape: {unequal: 7 - spatial, square: 5 * ones, one-block: extent}
      block_shape: {block1: ones, block2: 2 * ones, block-unequal: 3 - spatial}
      strides: {default: null, strides1: ones, strides2: 2 * ones, strides-unequal: 3 - spatial}
      dilations: {default: null, dilations1: ones, dilations2: 2 * ones, dilations-unequal: 1 + spatial % 2}
      padding:
        default: {}
        pads0: {begin: 0 * ones, end: 0 * ones}
        pads1: {begin: ones, end: ones}
        pads-end: {begin: 0 * ones, end: ones}
        pads-unequal: {begin: 2 - spatial, end: spatial % 2}
      batch: {one-channel: {N: 1, C: 1}, several: {N: 2, C: 3}}
      data: [mixed, whole]
      parameters: [constant, fed]
    define:
      ones: 0 * spatial + 1
      extent: (block_shape - 1) * (dilations if present(dilations) else 1) + 1
      both_ends: [begin, end]
      pads: both_ends if present(begin) else begin
      blocks: (image_shape + (begin + end if present(begin) else 0) - extent) // (strides if present(strides) else 1) + 1
    inputs:
      x: {shape: [N, "C * prod(block_shape)", prod(blocks)], pattern: data}
      image_shape: {form: parameters}
      block_shape: {form: parameters}
  every-dtype:
    why: Each dtype has its own kernel. An integer too long for a float shows a sum that goes through one.
    crossed: [T, stride]
    choices:
      stride: [1, 2]
    define: {image_shape: [4, 6], block_shape: [2, 2], strides: [stride, stride]}
    inputs:
      x:
        shape: [2, 8, 15 if stride == 1 else 6]
        pattern: positive
        fill: value if isfloat(T) or T == bool else value * (highest(T) // 64) + place % 3
  dynamic:
    why: Each run must start from zeros, and a large image is split among threads.
    choices:
      T: [float32]
      changing: {batch: {N: 2 - run % 2}, only-values: {N: 1}}
    define: {runs: 3, image_shape: [17, 33], block_shape: [3, 3], pads: [1, 1, 1, 1]}
    inputs:
      x: {shape: [N, 27, 561]}
examples:
  - given: {x: [[[1, 2], [10, 20]]], image_shape: [1, 3], block_shape: [1, 2]}
    expect: {y: [[[[1, 12, 20]]]]}
    reject: {y: [[[[10, 2, 2]]]]}
  - given: {x: [[[1, 2], [10, 20]]], image_shape: [1, 3], block_shape: [1, 2], pads: [0, 1, 0, 0], strides: [1, 2]}
    expect: {y: [[[[10, 2, 20]]]]}
