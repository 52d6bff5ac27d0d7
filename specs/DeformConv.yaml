# yaml-language-server: $schema=spec.schema.json
format: 2
op: DeformConv
extends: [contraction, interpolation]
rule: A convolution in which each tap is moved by its offset, read by linear interpolation, and multiplied by its mask.
source: https://onnx.ai/onnx/operators/onnx__DeformConv.html
signatures:
  19: {T: [ieee-floats]}
  22: {T: [floats]}
inputs:
  x: T
  W: T
  offset: T
  B: {type: T, optional: true}
  mask: {type: T, optional: true}
attributes:
  dilations: {type: ints}
  group: {type: int, default: 1}
  kernel_shape: {type: ints}
  offset_group: {type: int, default: 1}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  x and W have one rank, of 3 or more: rank(x) == rank(W) > 2 and not anywhere(sizes < 1)
  the channels and the filters divide into the groups: >
    group > 0 and offset_group > 0 and channels == group * shape(W)[1] and filters % group == 0 and channels % offset_group == 0
  B has one element for each filter: absent(B) or rank(B) == 1 and shape(B)[0] == filters
  kernel_shape is that of W: absent(kernel_shape) or count(kernel_shape) == axes and not anywhere(kernel_shape != kernel)
  there is a positive stride and dilation and two pads for each axis: >
    count(stride) == count(dilation) == axes and count(padding) == 2 * axes
    and not anywhere(stride < 1 or dilation < 1 or places < 1) and not anywhere(padding < 0)
  there is an offset for each group, tap, axis and result: >
    rank(offset) == rank(x) and not anywhere(shape(offset) != [images, offset_group * by_tap[-1] * axes, *places])
  there is a mask for each group, tap and result: >
    absent(mask) or rank(mask) == rank(x) and not anywhere(shape(mask) != [images, offset_group * by_tap[-1], *places])
shapes: {y: result_shape}
meaning:
  images: shape(x)[0]
  channels: shape(x)[1]
  filters: shape(W)[0]
  axes: rank(x) - 2
  sizes: shape(x)[2:]
  kernel: shape(W)[2:]
  stride: strides if present(strides) else broadcast(1, [axes])
  dilation: dilations if present(dilations) else broadcast(1, [axes])
  padding: pads if present(pads) else broadcast(0, [2 * axes])
  places: (sizes + padding[:axes] + padding[axes:] - (kernel - 1) * dilation - 1) // stride + 1
  result_shape: "[images, filters, *places]"
  by_tap: "[images, offset_group, 1, prod(places)[0], prod(kernel)[0]]"  # the 1 is for a group's channels
  points: >
    window_points(places, kernel, stride, dilation, padding[:axes])
    + move(reshape(offset, [*by_tap[:3], by_tap[4], axes, by_tap[3]]), 5, 3)
  table: >
    sample_filtered(points, (abs(points) + sizes + padding[:axes]) * (2**-50 if T == float64 else 2**-23), sizes, 'zeros',
    'linear', 2**-52 if T == float64 else 2**-24)
  # Each channel, with a 0 before it for the taps that read nothing.
  members: >
    take(reshape(pad(reshape(x, [images, channels, prod(sizes)[0]]), [1, 0], 0), [-1]),
    reshape(range(images * channels), [images, offset_group, channels // offset_group, 1, 1, 1]) * (prod(sizes)[0] + 1) + taps + 1, 0)
  gain: move(reshape(mask, [*by_tap[:3], by_tap[4], by_tap[3], 1]), 4, 3) if present(mask) else 1
  by_channel: "[images, group, shape(W)[1], *by_tap[3:]]"
  # With these shapes, the products broadcast to [images, group, filters of a group, places].
  by_place: "[images, group, 1, by_tap[3], shape(W)[1] * by_tap[4]]"
  left: reshape(move(reshape(interpolated * gain, by_channel), 2, 3), by_place)
  right: reshape(W, [group, filters // group, 1, by_place[-1]])
  bias: reshape(B, [filters, *broadcast(1, [axes])]) if present(B) else 0
  y: total
  sample_error: >
    reshape(move(reshape((misplacement + (2**axes + 3 * axes if bits(T) > 16 else 2 * axes) * u * sample_size) * abs(gain),
    by_channel), 2, 3), by_place)
corners:
  just-outside:
    when: anywhere(-1 < points < -padding[:axes] or sizes - 1 + padding[axes:] < points < sizes)
    consistent: true
    readings:
      interpolated: {why: "The prose asks for linear interpolation, and the elements outside are 0."}
      zero:
        why: '"Sampling locations outside of the padded input tensor gives zero."'
        set: {interpolated: "where(all(-padding[:axes] <= points <= sizes - 1 + padding[axes:]), interpolated, 0)"}
  special-operand:
    when: >
      anywhere(not isfinite(W)) or (anywhere(not isfinite(x)) or anywhere(not isfinite(offset)))
      and reshape(contract(reshape(move(reshape(near_special or any(not isfinite(points)), by_channel), 2, 3), by_place),
      right == right), result_shape) > 0
    readings:
      undefined: {why: "Nothing says whether an element with no weight is read, nor where such an offset points.", undefined: true}
accuracy:
  unit: u * mass
  ulps: maximum(roundings, 1) + 1  # the mask is one more factor
  folded: roundings + 3
  floor: (roundings + 1) * u * mass + underflow + reshape(contract(sample_error, abs(right)), result_shape)
  source: TOSA dot products
no_effect:
  kernel_shape: It can only repeat the shape of W.
families:
  geometry:
    why: Each attribute moves the taps or picks their offsets, and code for one often forgets another.
    main_dtypes: [float32]
    crossed: [version]
    choices:
      size: {unequal: 7 - spatial, square: 5 * ones}
      kernel: {kernel1: ones, kernel2: 2 * ones, kernel-unequal: 3 - spatial}
      strides: {default: null, strides1: ones, strides-unequal: 2 - spatial}
      dilations: {default: null, dilations1: ones, dilations-unequal: 2 - spatial}
      pads: {default: null, pads0: [0, 0, 0, 0], pads1: [1, 1, 1, 1], pads-unequal: [2, 0, 0, 1]}
      group: [null, 1, 2]
      offset_group: [null, 1, 2, 4]
      kernel_shape: {default: null, kernel-shape: kernel}
      moves: {fractions: {reach: 1.5, steps: 2**20}, whole-moves: {reach: 3, steps: 1}, far: {reach: 6, steps: 2}}
      bias: [false, true]
      masked: [false, true]
      weights: [constant, fed]
    define:
      spatial: [0, 1]
      ones: [1, 1]
      places: >
        (size + (pads[:2] + pads[2:] if present(pads) else 0) - (kernel - 1) * (dilations if present(dilations) else 1) - 1)
        // (strides if present(strides) else 1) + 1
      taps: prod(kernel) * (offset_group if present(offset_group) else 1)
      data: positive if bits(T) == 16 else mixed
    inputs:
      x: {shape: [2, 4, size], pattern: data}
      W: {shape: [2, 4 // (group if present(group) else 1), kernel], pattern: data, form: weights}
      offset: {shape: [2, 2 * taps, places], fill: round(value * reach * steps) / steps}
      B: {shape: [2], pattern: data, form: weights, when: bias}
      mask: {shape: [2, taps, places], pattern: data, when: masked}
  ranks:
    why: The op takes any number of spatial axes.
    choices:
      T: [float32]
      size: {1d: [7], 3d: [3, 4, 3]}
      masked: [false, true]
    inputs:
      x: {shape: [1, 2, size]}
      W: {shape: [3, 2, 0 * size + 2], form: constant}
      offset: {shape: [1, count(size) * 2**count(size), size - 1]}
      mask: {shape: [1, 2**count(size), size - 1], when: masked}
  channels:
    why: Kernels take channels in blocks, and a narrow accumulator shows in a long contraction.
    opsets: [newest]
    choices:
      T: [float32, float16]
      layout: {blocks: {C: 16, M: 17}, long: {C: 128, M: 3}}
    define: {pads: [1, 1, 1, 1]}
    inputs:
      x: {shape: [1, C, 3, 5], pattern: positive}
      W: {shape: [M, C, 3, 3], pattern: positive, form: constant}
      offset: {shape: [1, 18, 3, 5]}
  dynamic:
    why: A compiled program must not remember the sizes or the offsets of an earlier run.
    choices:
      T: [float32]
      changing: {batch: {N: 1 + (run + 1) % 3}, image: {size: [3 + run, 6 - run]}}
    define: {runs: 3, N: 1, size: [4, 5]}
    inputs:
      x: {shape: [N, 2, size]}
      W: {shape: [3, 2, 2, 2], form: constant}
      offset: {shape: [N, 8, size - 1]}
examples:
  - given: {x: [[[0, 4, 12]]], W: [[[1, 10]]], offset: [[[0.5, 0], [0, -0.75]]], B: [100], mask: [[[1, 1], [1, 2]]]}
    expect: {y: [[[142, 224]]]}
    reject: {y: [[[140, 164]]]}
