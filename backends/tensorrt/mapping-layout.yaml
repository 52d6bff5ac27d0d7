# A size that is fed has no rule: TensorRT takes one, but the adapter cannot tell the builder its range.
format: 1
since:
  {Reshape: 5, Concat: 4, Split: 2, Squeeze: 1, Unsqueeze: 1, Flatten: 1, Shape: 1, Expand: 8, Range: 11}
ops:
  Reshape:
    - when: {sizes: &known [constant, node]}
      scalars: [sizes]
      call: net.add("shuffle", x, zero_is_placeholder=not allowzero, reshape_dims=sizes)
    - when: {sizes: computed}
      call: 'net.add("shuffle", x, inputs={1: sizes}, zero_is_placeholder=not allowzero)'
  Concat: net.add("concatenation", x, axis=axis % net.rank(x[0]))
  Split:
    - when: {split: *known}
      scalars: [split]
      call: "[net.slice(x, {axis: range(sum(split[:part]), sum(split[:part + 1]))}) for part in range(output_count)]"
    - when: {split: absent}
      ignores: [num_outputs]
      call: >-
        [net.slice(x, {axis: range(size)[part * length:(part + 1) * length]})
        for size in [net.sizes(x)[axis]] for length in [-(-size // output_count)] for part in range(output_count)]
  Squeeze:
    - when: {axes: absent}
      call: net.add("squeeze", x, net.constant([axis for axis, size in enumerate(net.sizes(x)) if size == 1], "int64"))
    - when: {axes: *known}
      call: net.add("squeeze", x, net.constant(axes, "int64"))
  Unsqueeze:
    - when: {axes: *known}
      call: net.add("unsqueeze", x, net.constant(axes, "int64"))
  Flatten: >-
    net.add("shuffle", x, zero_is_placeholder=False, reshape_dims=tuple(
    trt.volume(sizes) for sizes in (net.sizes(x)[:axis], net.sizes(x)[axis:])))
  Shape:
    - {when: {start: 0, end: null}, call: 'net.add("shape", x)'}
    - 'net.slice(net.add("shape", x), {0: range(net.rank(x))[start:end]})'
  # A stride of 0 repeats an element.
  Expand:
    - when: {sizes: *known}
      scalars: [sizes]
      call: >-
        (lambda padded: net.add("slice", padded, (0,) * net.rank(padded),
        tuple(wanted if own == 1 else own for own, wanted in zip(net.sizes(padded), (1,) * (net.rank(x) - len(sizes)) + sizes)),
        tuple(int(own != 1) for own in net.sizes(padded))))(net.with_rank(x, max(net.rank(x), len(sizes))))
  Range:
    - when: {T: [float16, bfloat16]}
      refuse: The fill layer counts in float32, int32 or int64.
    - when: {T: [float32, int32, int64], start: constant, limit: constant, delta: constant}
      scalars: [start, limit, delta]
      ignores: [stash_type]
      call: >-
        net.add("fill", (max(int(-((start - limit) // delta)), 0),), trt.FillOperation.LINSPACE, getattr(trt, T),
        inputs={1: net.constant(start, T), 2: net.constant([delta], T)})
