# The convolution of `x` with `w`, each less its zero point, as `products`. The geometry is that of Conv.
extends: windows
attributes:
  auto_pad: {type: string, default: "'NOTSET'"}
  dilations: {type: ints}
  group: {type: int, default: 1}
  kernel_shape: {type: ints}
  pads: {type: ints}
  strides: {type: ints}
requires:
  x and w have one rank, of 3 or more: rank(x) == rank(w) > 2
  the channels and the filters divide into the groups: >
    group > 0 and shape(x)[1] == group * shape(w)[1] and filters % group == 0
  kernel_shape is that of w: absent(kernel_shape) or count(kernel_shape) == axes and not anywhere(kernel_shape != kernel)
  there is a positive stride and dilation for each axis: >
    count(stride) == count(dilation) == axes and not anywhere(stride < 1 or dilation < 1)
  there are two pads for each axis, none negative, and no auto_pad beside them: >
    absent(pads) or auto_pad == 'NOTSET' and count(pads) == 2 * axes and not anywhere(pads < 0)
  the kernel fits into the padded input: not anywhere(places < 1 or kernel < 1)
  x has one zero point: rank(x_zero) == 0
  w has one zero point, or one for each filter: absent(w_zero_point) or rank(broadcast(w_zero_point, [filters])) == 1
shapes: {y: result_shape}
meaning:
  images: shape(x)[0]
  filters: shape(w)[0]
  axes: rank(x) - 2
  kernel: shape(w)[2:]
  stride: strides if present(strides) else broadcast(1, [axes])
  dilation: dilations if present(dilations) else broadcast(1, [axes])
  reach: (kernel - 1) * dilation + 1
  padding: window_pads(auto_pad, pads, shape(x)[2:], reach, stride)
  places: (shape(x)[2:] + padding[:axes] + padding[axes:] - reach) // stride + 1
  result_shape: "[images, filters, *places]"
  x_zero: reshape(x_zero_point, []) if present(x_zero_point) else 0
  w_zero: reshape(broadcast(w_zero_point, [filters]), [group, filters // group, 1, 1]) if present(w_zero_point) else 0
  # With these shapes, the products broadcast to [images, group, filters of a group, places].
  by_channel: "[images, group, shape(w)[1], prod(places)[0], prod(kernel)[0]]"
  by_place: "[images, group, 1, prod(places)[0], prod(shape(w)[1:])[0]]"
  # The padding stands for the real number 0, so it is the zero point. ONNX's node case with padding says so too.
  padded: pad(x - x_zero, padding, 0)
  left: reshape(move(reshape(windows(padded, kernel, stride, dilation), by_channel), 2, 3), by_place)
  right: reshape(w, [group, filters // group, 1, by_place[-1]]) - w_zero
  products: reshape(contract(left, right), result_shape)
no_effect:
  kernel_shape: It must be the shape that w has.
# Each of `count` groups has C channels and M filters. The fills wrap, and so cover the whole of a dtype.
families:
  geometry:
    main_dtypes: []
    choices:
      groups:
        default: {}
        group1: {group: 1}
        group2: {group: 2}
        depthwise: {group: 3, C: 1, M: 1}
        depthwise-doubled: {group: 3, C: 1, M: 2}
      kernel_shape: {default: null, kernel-shape: kernel}
      batch: [1, 2]
      by_filter: &by_filter {per-tensor: false, per-filter: true}
      offsets: &offsets {centred: 0, x-from-zero: 1, symmetric-weights: 2}
      weights: [constant, fed]
    define: &sizes
      C: 2
      M: 3
      count: group if present(group) else 1
      w_groups: "[count * M] if by_filter else []"
    inputs: &inputs
      x: {shape: [batch, count * C, size], pattern: varied, fill: 37 * value + 11 * place + 91 * row}
      w: {shape: [count * M, C, kernel], pattern: varied, fill: 37 * value + 11 * place + 91 * row, form: weights}
      x_zero_point: {shape: [], form: weights, fill: lowest(T1) + (abs(value) if offsets == 1 else value + 126)}
      w_zero_point: {shape: w_groups, form: weights, fill: lowest(T2) + 128 + (0 * value if offsets == 2 else value)}
  same-padding:
    main_dtypes: []
    choices: {T1: [uint8], T2: [uint8]}
    define: {C: 2, M: 3, count: 1, batch: 1, w_groups: [], offsets: 0, weights: constant}
    inputs: *inputs
  channels:
    why: Kernels take channels in blocks as wide as a vector, and have their own paths for 1x1, 3x3, 5x5 and depthwise.
    choices:
      inner: [1, 3, 4, 8, 17, 32, 128]
      outer: [1, 7, 8, 16, 33]
      groups:
        default: {}
        group2: {group: 2}
        depthwise: {group: inner, C: 1, M: 1}
      window:
        pointwise: {kernel: [1, 1]}
        pointwise-strided: {kernel: [1, 1], strides: [2, 2]}
        3x3-padded: {kernel: [3, 3], pads: [1, 1, 1, 1]}
        3x3-strided: {kernel: [3, 3], pads: [0, 0, 1, 1], strides: [2, 2]}
        3x3-dilated: {kernel: [3, 3], pads: [2, 2, 2, 2], dilations: [2, 2]}
        5x5: {kernel: [5, 5], pads: [2, 2, 2, 2]}
      by_filter: *by_filter
      offsets: *offsets
      weights: [constant, fed]
    crossed: [T1, T2]
    define: {<<: *sizes, C: inner, M: outer, batch: 1, size: [5, 7]}
    require: [C * M * count * prod(kernel) < 20000]
    inputs: *inputs
  sizes:
    why: A large image is split among threads, and a compiled program must not remember an earlier run.
    choices:
      images:
        threads: {batch: 2, size: [35, 39]}
        empty: {batch: 0, size: [5, 7]}
        dynamic: {batch: 1 + run % 2, size: [5 + 3 * run, 9 - run], runs: 3}
      padding: {pads1: {pads: [1, 1, 1, 1]}, same-upper: {auto_pad: "'SAME_UPPER'", strides: [2, 2]}}
      groups: {default: {}, depthwise: {group: 3, C: 1, M: 1}}
      by_filter: *by_filter
      weights: [constant, fed]
    define: {<<: *sizes, kernel: [3, 3], offsets: 0, runs: 1}
    inputs: *inputs
  extremes:
    why: Two large products overflow 16 bits, and a thousand are past what float32 holds.
    choices:
      groups: {two-terms: {C: 2, kernel: [1, 1]}, long: {C: 128}, depthwise: {group: 16, C: 1}}
      x_high: {x-high: true, x-low: false}
      w_high: {w-high: true, w-low: false}
      far: {zeros0: false, zeros-far: true}
      weights: [constant, fed]
    crossed: [T1, T2]
    define: {kernel: [3, 3], count: group if present(group) else 1}
    require: [far or (x_high or T1 == int8) and (w_high or T2 == int8)]
    inputs:
      x: {shape: [1, count * C, 5, 5], fill: highest(T1) - abs(value) if x_high else lowest(T1) + abs(value)}
      w: {shape: [16, C, kernel], fill: highest(T2) - abs(value) if w_high else lowest(T2) + abs(value), form: weights}
      x_zero_point: {fill: 0 if not far else lowest(T1) if x_high else highest(T1), form: weights}
      w_zero_point: {fill: 0 if not far else lowest(T2) if w_high else highest(T2), form: weights}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    crossed: [sizes]
    choices:
      sizes:
        channels67: {inner: 67}
        filters67: {outer: 67}
        long-rows: {size: [5, 131]}
      groups:
        default: {}
        group2: {group: 2}
        depthwise: {group: "maximum(inner, outer)", C: 1, M: 1}
      strides: {default: null, strides2: [2, 2]}
      dilations: {default: null, dilations2: [2, 2]}
      pads: {default: null, pads1: [1, 1, 1, 1], pads-uneven: [0, 1, 2, 0]}
      batch: [1, 2]
      by_filter: *by_filter
      offsets: *offsets
      weights: [constant, fed]
    define: {<<: *sizes, inner: 3, outer: 2, C: inner, M: outer, size: [5, 7], kernel: [3, 3]}
    inputs: *inputs
