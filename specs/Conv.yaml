# yaml-language-server: $schema=spec.schema.json
format: 2
op: Conv
extends: [contraction, convolutions]
rule: Each filter's weights times a window of the zero-padded input, summed over its group's channels, plus the bias.
source: https://onnx.ai/onnx/operators/onnx__Conv.html
signatures:
  1: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
inputs:
  x: T
  W: T
  B: {type: T, optional: true}
attributes:
  auto_pad: {type: string, default: "'NOTSET'"}
  dilations: {type: ints}
  group: {type: int, default: 1}
  kernel_shape: {type: ints}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  x and W have one rank, of 3 or more: rank(x) == rank(W) > 2
  the channels and the filters divide into the groups: >
    group > 0 and shape(x)[1] == group * shape(W)[1] and filters % group == 0
  B has one element for each filter: absent(B) or rank(B) == 1 and shape(B)[0] == filters
  kernel_shape is that of W: absent(kernel_shape) or count(kernel_shape) == axes and not anywhere(kernel_shape != kernel)
  there is a positive stride and dilation for each axis: >
    count(stride) == count(dilation) == axes and not anywhere(stride < 1 or dilation < 1)
  there are two pads for each axis, none negative, and no auto_pad beside them: >
    absent(pads) or auto_pad == 'NOTSET' and count(pads) == 2 * axes and not anywhere(pads < 0)
  the kernel fits into the padded input: not anywhere(places < 1 or kernel < 1)
shapes: {y: result_shape}
meaning:
  images: shape(x)[0]
  filters: shape(W)[0]
  axes: rank(x) - 2
  kernel: shape(W)[2:]
  stride: strides if present(strides) else broadcast(1, [axes])
  dilation: dilations if present(dilations) else broadcast(1, [axes])
  reach: (kernel - 1) * dilation + 1
  padding: window_pads(auto_pad, pads, shape(x)[2:], reach, stride)
  places: (shape(x)[2:] + padding[:axes] + padding[axes:] - reach) // stride + 1
  result_shape: "[images, filters, *places]"
  # With these shapes, the products broadcast to [images, group, filters of a group, places].
  by_channel: "[images, group, shape(W)[1], prod(places)[0], prod(kernel)[0]]"
  by_place: "[images, group, 1, prod(places)[0], prod(shape(W)[1:])[0]]"
  left: reshape(move(reshape(windows(pad(x, padding, 0), kernel, stride, dilation), by_channel), 2, 3), by_place)
  right: reshape(W, [group, filters // group, 1, by_place[-1]])
  bias: reshape(B, [filters, *broadcast(1, [axes])]) if present(B) else 0
  y: total
  # Winograd and FFT convolutions mix the elements of a tile, so an output's error follows its neighbours' size too.
  tiled: anywhere(kernel > 1)
  largest_input: largest(reshape(where(isfinite(x), abs(x), 0), [images, group, 1, 1, prod(shape(x)[1:])[0] // group]))
  tile_mass: reshape(broadcast(largest_input * sum(abs(right)), [*by_place[:2], filters // group, by_place[3], 1]), result_shape)
  is_padding: >
    reshape(move(reshape(windows(pad(broadcast(0, shape(x)), padding, 1), kernel, stride, dilation), by_channel), 2, 3),
    by_place)
corners:
  infinite-weight-on-padding:
    when: anywhere(not isfinite(W)) and reshape(contract(is_padding, not isfinite(right)), result_shape) > 0
    readings:
      undefined: {why: "Padding may be zeros, which make NaN of an infinite weight, or may be skipped.", undefined: true}
accuracy:
  unit: u * mass
  ulps: maximum(roundings, 2) if tiled else where(exactly, 0, roundings)
  folded: roundings + 2
  typical: {float32: typical_error}
  floor: underflow + (64 * epsilon(T if bits(T) > 16 else float32) * tile_mass if tiled else 0)
  source: TOSA dot products
examples:
  - {given: {x: [[[[1, -2.5]]]], W: [[[[2]]]]}, expect: {y: [[[[2, -5]]]]}, reject: {y: [[[["above(2, T)", 5]]]]}}
  - given: {x: [[[1, 2, 3, 4]]], W: [[[10, 1]]], B: [100], pads: [1, 0], strides: [2]}
    expect: {y: [[[101, 123]]]}
    reject: {y: [[[112, 134]]]}
  - given: {x: [[[1, 2, 3]]], W: [[[10, 1]]], auto_pad: "'SAME_UPPER'"}
    expect: {y: [[[12, 23, 30]]]}
    reject: {y: [[[1, 12, 23]]]}
  - given: {x: [[[1, 2, 3], [4, 5, 6]]], W: [[[1, 10]], [[100, 1000]]], group: 2, dilations: [2]}
    expect: {y: [[[31], [6400]]]}
no_effect:
  kernel_shape: It can only repeat the shape of W.
