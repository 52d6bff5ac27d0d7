# yaml-language-server: $schema=spec.schema.json
format: 2
op: ConvTranspose
extends: [contraction, transposed-convolutions]
rule: Each element of the input adds its filters' weights, times itself, to a window of the result. The pads crop that.
source: https://onnx.ai/onnx/operators/onnx__ConvTranspose.html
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
  output_padding: {type: ints}
  output_shape: {type: ints}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  x and W have one rank, of 3 or more: rank(x) == rank(W) > 2
  W has the channels of x, and they divide into the groups: group > 0 and shape(W)[0] == channels and channels % group == 0
  B has one element for each filter: absent(B) or rank(B) == 1 and shape(B)[0] == filters
  kernel_shape is that of W: absent(kernel_shape) or count(kernel_shape) == axes and not anywhere(kernel_shape != kernel)
  there is a positive stride and dilation for each axis: >
    count(stride) == count(dilation) == axes and not anywhere(stride < 1 or dilation < 1)
  there are two pads for each axis, none negative, and no auto_pad beside them: >
    absent(pads) or auto_pad == 'NOTSET' and count(pads) == 2 * axes and not anywhere(pads < 0)
  auto_pad is known: same or auto_pad == 'NOTSET' or auto_pad == 'VALID'
  each output padding is less than the stride or the dilation: >
    absent(output_padding) or count(output_padding) == axes
    and not anywhere(not 0 <= output_padding < maximum(stride, dilation))
  the result has a positive size for each axis: count(sizes) == axes and not anywhere(sizes < 1 or kernel < 1)
shapes: {y: result_shape}
meaning:
  images: shape(x)[0]
  channels: shape(x)[1]
  filters: group * shape(W)[1]
  axes: rank(x) - 2
  kernel: shape(W)[2:]
  stride: strides if present(strides) else broadcast(1, [axes])
  dilation: dilations if present(dilations) else broadcast(1, [axes])
  same: auto_pad == 'SAME_UPPER' or auto_pad == 'SAME_LOWER'
  uncropped: stride * (shape(x)[2:] - 1) + (output_padding if present(output_padding) else 0) + (kernel - 1) * dilation + 1
  # Version 1 says only that the size is to "match the input". Version 11 spells out that it is the input's times the stride.
  sizes: >
    output_shape if present(output_shape) else shape(x)[2:] * stride if same else
    uncropped - pads[:axes] - pads[axes:] if present(pads) else uncropped
  generated: same or present(output_shape)  # "If output_shape is specified pads values are ignored."
  total_padding: uncropped - sizes
  # The elements past the last window, which output_padding or a larger output_shape asks for.
  added: >
    (output_padding if present(output_padding) else 0) + (maximum(-total_padding, 0) if present(output_shape) else 0)
  lesser_first: auto_pad == 'SAME_UPPER'
  half: total_padding // 2 if lesser_first else total_padding - total_padding // 2
  begins: maximum(half, 0) if generated else pads[:axes] if present(pads) else 0 * sizes
  result_shape: "[images, filters, *sizes]"
  taps: reshape(window_origins(sizes, shape(x)[2:], kernel, stride, dilation, begins), [prod(sizes)[0], -1])
  # With these shapes, the products broadcast to [images, group, filters of a group, places].
  by_place: "[images, group, 1, prod(sizes)[0], channels // group * prod(kernel)[0]]"
  planes: reshape(x, [images, group, channels // group, prod(shape(x)[2:])[0]])
  left: reshape(move(take(pad(planes, [1, 0], 0), taps + 1, 3), 2, 3), by_place)
  right: >
    reshape(move(reshape(W, [group, channels // group, shape(W)[1], prod(kernel)[0]]), 1, 2),
    [group, shape(W)[1], 1, by_place[-1]])
  bias: reshape(B, [filters, *broadcast(1, [axes])]) if present(B) else 0
  y: total
  # As in Conv, Winograd's algorithm or an FFT may mix the elements of a tile.
  tiled: anywhere(kernel > 1)
  largest_input: largest(reshape(where(isfinite(x), abs(x), 0), [images, group, 1, 1, prod(shape(x)[1:])[0] // group]))
  tile_mass: reshape(broadcast(largest_input * sum(abs(right)), [images, group, shape(W)[1], by_place[3], 1]), result_shape)
corners:
  odd-padding:
    until: 1
    when: generated and anywhere(total_padding % 2 == 1)
    consistent: true
    readings:
      as-later: {why: "The attribute auto_pad, and the formula from version 11, put the extra pad last for SAME_UPPER only."}
      formula:
        why: The formula of version 1 has it the other way round.
        set: {lesser_first: "auto_pad != 'SAME_UPPER'"}
  negative-padding:
    when: generated and anywhere(total_padding < 0)
    consistent: true
    readings:
      at-the-end: {why: "A pad is never negative, and what is missing can be added as output_padding is."}
      split: {why: The formula halves a negative total too., set: {begins: half}}
      split-toward-zero:
        why: The formula's division may truncate.
        set: {begins: "where(total_padding < 0, total_padding - half, half)"}
  a-stride-or-more-added:
    when: anywhere(added >= stride)
    may_refuse: true
    readings:
      computed:
        why: >
          No input of this size comes from convolving such a result. The prose limits output_padding by the
          "stride/dilation", and a pad is never negative, though one of ONNX's node cases adds less than a stride.
  infinite-weight:
    when: >
      anywhere(not isfinite(W))
      and reshape(broadcast(any(not isfinite(right)), [images, group, shape(W)[1], by_place[3], 1]), result_shape)
    readings:
      undefined: {why: "The input may be spread out with zeros, which make NaN of an infinite weight.", undefined: true}
accuracy:
  unit: u * mass
  ulps: maximum(roundings, 2) if tiled else where(exactly, 0, roundings)
  folded: roundings + 2
  typical: {float32: typical_error}
  floor: underflow + (64 * epsilon(T if bits(T) > 16 else float32) * tile_mass if tiled else 0)
  source: TOSA dot products
no_effect:
  kernel_shape: It can only repeat the shape of W.
examples:
  - given: {x: [[[1, 2]]], W: [[[10, 1, 100]]], strides: [2], B: [0.5]}
    expect: {y: [[[10.5, 1.5, 120.5, 2.5, 200.5]]]}
    reject: {y: [[[100.5, 1, 210.5, 2.51, 20.5]]]}
  - given: {x: [[[1, 2]]], W: [[[10, 1, 100]]], strides: [2], auto_pad: "'SAME_LOWER'"}
    expect: {y: [[[1, 120, 2, 200]]]}
    reject: {y: [[[10, 1, 120, 2]]]}
  - given: {x: [[[1], [2]]], W: [[[1, 10]], [[100, 1000]]], group: 2, dilations: [2], pads: [1, 0]}
    expect: {y: [[[0, 10], [0, 2000]]]}
