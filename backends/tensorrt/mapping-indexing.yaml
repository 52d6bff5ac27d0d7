# Indices go to the layers as they are, negative ones too, as in NVIDIA's parser.
format: 1
since:
  {Slice: 1, Pad: 2, Tile: 6, GatherElements: 11, GatherND: 11, ScatterElements: 11, ScatterND: 11, OneHot: 11,
   ReverseSequence: 10}
ops:
  # ONNX moves a start that lies before the axis onto its first element, even for a backward slice.
  Slice:
    - when: {starts: &known [constant, node], ends: *known, axes: &optional [absent, constant, node], steps: *optional}
      scalars: [starts, ends, axes, steps]
      call: >-
        net.slice(x, {axis: range(net.sizes(x)[axis])[max(start, -net.sizes(x)[axis]):end:step]
        for axis, start, end, step in zip(axes or range(net.rank(x)), starts, ends, steps or (1,) * net.rank(x))})
  Pad:
    - when: {pads: *known, axes: *optional}
      scalars: [pads, axes]
      call: >-
        net.slice(x, {axis: range(-before, net.sizes(x)[axis] + after)
        for axis, before, after in zip(axes or range(net.rank(x)), pads, pads[len(pads) // 2:])},
        {'constant': trt.SampleMode.FILL, 'edge': trt.SampleMode.CLAMP, 'reflect': trt.SampleMode.REFLECT,
        'wrap': trt.SampleMode.WRAP}[mode], net.constant(value, T) if mode == 'constant' else None)
  Tile:
    - when: {repeats: *known}
      scalars: [repeats]
      call: "net.slice(x, {axis: range(size * repeats[axis]) for axis, size in enumerate(net.sizes(x))}, trt.SampleMode.WRAP)"
  GatherElements: net.add("gather_v2", x, indices, trt.GatherMode.ELEMENT, axis=axis % net.rank(x))
  GatherND: net.add("gather_v2", x, indices, trt.GatherMode.ND, num_elementwise_dims=batch_dims)
  Scatter: &scatter net.add("scatter", x, indices, updates, trt.ScatterMode.ELEMENT, axis=axis % net.rank(x))
  ScatterElements:
    - {when: {reduction: none}, call: *scatter}
    - &replaces {refuse: The scatter layer only replaces.}
  ScatterND:
    - {when: {reduction: none}, call: 'net.add("scatter", x, indices, updates, trt.ScatterMode.ND)'}
    - *replaces
  OneHot:
    - when: {Tind: [int32, int64], Tdepth: [int32, int64], depth: *known, depth_rank: 0}
      call: net.add("one_hot", indices, values, depth, axis)
    - refuse: The one-hot layer takes integer indices, and a depth that is a constant integer scalar.
  ReverseSequence: net.add("reverse_sequence", x, lengths, batch_axis=batch_axis, sequence_axis=time_axis)
