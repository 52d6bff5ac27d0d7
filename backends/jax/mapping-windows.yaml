format: 1
since: {ConvTranspose: 1, MaxPool: 1, AveragePool: 7, GlobalAveragePool: 1, GlobalMaxPool: 1, GlobalLpPool: 2, Resize: 11}
ops:
  # JAX pads the spread-out input, where ONNX crops the result. The bias is added afterwards, as for Conv.
  ConvTranspose:
    - only_if: group != 1
      refuse: JAX's conv_transpose has no groups.
    - only_if: present(output_shape) or auto_pad == 'SAME_UPPER' or auto_pad == 'SAME_LOWER'
      refuse: JAX's conv_transpose takes no output size, and its padding 'SAME' has another formula.
    - ignores: [kernel_shape, group, auto_pad]
      call: >-
        (lambda product: product if B is None else product + B.reshape(-1, *(1,) * (x.ndim - 2)))(
        jax.lax.conv_transpose(x, W, strides or (1,) * (x.ndim - 2),
        [((size - 1) * gap - begin, (size - 1) * gap - end + extra) for size, gap, begin, end, extra in zip(W.shape[2:],
        dilations or (1,) * x.ndim, pads or (0,) * x.ndim, pads[x.ndim - 2:] if pads else (0,) * x.ndim, output_padding or (0,) * x.ndim)],
        dilations, jax.lax.ConvDimensionNumbers(*[tuple(range(x.ndim))] * 3), transpose_kernel=True, precision="highest"))

  MaxPool:
    - &ceil {when: {ceil_mode: 1, auto_pad: NOTSET}, refuse: JAX's reduce_window takes only whole windows.}
    - {when: {Indices: wanted}, refuse: JAX's reduce_window gives no indices.}
    - ignores: [ceil_mode, storage_order]
      call: >-
        jax.lax.reduce_window(x, -float('inf') if 'float' in T else x.dtype.type(jnp.iinfo(T).min), jax.lax.max,
        (1, 1, *kernel_shape), (1, 1, *(strides or (1,) * len(kernel_shape))),
        [(0, 0), (0, 0), *zip(pads, pads[x.ndim - 2:])] if pads else {"NOTSET": "VALID", "SAME_UPPER": "SAME"}.get(auto_pad, auto_pad),
        window_dilation=dilations and (1, 1, *dilations))
  # The sum is JAX's, and the division is what its users write.
  AveragePool:
    - *ceil
    - only_if: count_include_pad == 0 and (present(pads) and anywhere(pads != 0) or auto_pad == 'SAME_UPPER' or auto_pad == 'SAME_LOWER')
      refuse: JAX's reduce_window does not count the elements of a window.
    - ignores: [ceil_mode, count_include_pad]
      call: >-
        jax.lax.reduce_window(x, 0.0, jax.lax.add, (1, 1, *kernel_shape), (1, 1, *(strides or (1,) * len(kernel_shape))),
        [(0, 0), (0, 0), *zip(pads, pads[x.ndim - 2:])] if pads else {"NOTSET": "VALID", "SAME_UPPER": "SAME"}.get(auto_pad, auto_pad),
        window_dilation=dilations and (1, 1, *dilations)) / jnp.prod(jnp.array(kernel_shape)).astype(T)
  GlobalAveragePool: jnp.mean(x, tuple(range(2, x.ndim)), keepdims=True)
  GlobalMaxPool: jnp.max(x, tuple(range(2, x.ndim)), keepdims=True)
  GlobalLpPool: jnp.linalg.vector_norm(x, ord=p, axis=tuple(range(2, x.ndim)), keepdims=True)

  Resize:
    - only_if: absent(scales_length) or absent(sizes_length) or keep_aspect_ratio_policy != 'stretch'
      refuse: JAX needs each axis's size when it traces.
    - when: {T: [integers, bool], mode: [linear, cubic]}
      refuse: JAX interpolates only in floats.
    - when: {coordinate_transformation_mode: half_pixel}
      only_if: >
        mode == 'nearest' and nearest_mode == 'round_prefer_ceil' or mode == 'linear' and antialias == 0
        or exclude_outside != 0 and (mode == 'linear' or mode == 'cubic' and cubic_coeff_a == -0.5)
      scalars: [scales, sizes]
      ignores: [roi, extrapolation_value, keep_aspect_ratio_policy]
      call: >-
        jax.image.resize(x, [{named % x.ndim: given if sizes else int(given * x.shape[named])
        for named, given in zip(axes or range(x.ndim), sizes or scales)}.get(place, x.shape[place]) for place in range(x.ndim)],
        mode, bool(antialias), precision="highest")
    - refuse: JAX samples at the centres of pixels, rounds halves up, and leaves out what lies outside. Its cubic has a = -0.5.
