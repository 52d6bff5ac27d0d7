format: 1
since:
  {ConvTranspose: 1, MaxPool: 1, AveragePool: 7, LpPool: 2, GlobalAveragePool: 1, GlobalMaxPool: 1, GlobalLpPool: 2,
   GridSample: 16, Upsample: 7, Resize: 10}
ops:
  ConvTranspose:
    - &rank {only_if: not 3 <= x_rank <= 5, refuse: "torch has this for one, two or three spatial axes."}
    - &same {when: {auto_pad: [SAME_UPPER, SAME_LOWER]}, refuse: torch has no padding 'same' for this op.}
    - &uneven
      only_if: present(pads) and anywhere(pads[:x_rank - 2] != pads[x_rank - 2:])
      refuse: torch pads both ends of an axis alike.
    - only_if: present(output_shape)
      refuse: torch takes the pads, and not the size that they are to give.
    - ignores: [kernel_shape, auto_pad]
      call: >-
        getattr(torch.nn.functional, f"conv_transpose{x.ndim - 2}d")(
        x, W, B, strides or 1, (pads or (0,))[:x.ndim - 2], output_padding or 0, group, dilations or 1)

  MaxPool:
    - *rank
    - *same
    - *uneven
    - &wide-pads
      only_if: present(pads) and anywhere(2 * pads[:x_rank - 2] > kernel_shape)
      refuse: torch pads by at most half of the window.
    - when: {Indices: absent}
      ignores: [storage_order]
      call: >-
        getattr(torch.nn.functional, f"max_pool{x.ndim - 2}d")(
        x, kernel_shape, strides or 1, (pads or (0,))[:x.ndim - 2], dilations or 1, bool(ceil_mode) and auto_pad == 'NOTSET')
    - only_if: anywhere(x_shape[:2] != 1) or storage_order != 0
      refuse: torch's indices start again in each channel, and run along rows.
    - ignores: [storage_order]
      returns: [y, Indices]
      call: >-
        getattr(torch.nn.functional, f"max_pool{x.ndim - 2}d")(
        x, kernel_shape, strides or 1, (pads or (0,))[:x.ndim - 2], dilations or 1, bool(ceil_mode) and auto_pad == 'NOTSET',
        return_indices=True)
  AveragePool:
    - *rank
    - *same
    - *uneven
    - *wide-pads
    - &dilated {only_if: present(dilations) and anywhere(dilations != 1), refuse: torch has no dilation for this pool.}
    - ignores: [dilations]
      call: >-
        getattr(torch.nn.functional, f"avg_pool{x.ndim - 2}d")(
        x, kernel_shape, strides or 1, (pads or (0,))[:x.ndim - 2], bool(ceil_mode) and auto_pad == 'NOTSET',
        bool(count_include_pad))
  LpPool:
    - *rank
    - *same
    - *dilated
    - only_if: present(pads) and anywhere(pads != 0)
      refuse: torch has no padding for this pool.
    - only_if: p % 2 == 1
      refuse: torch sums the powers of the elements, and not of their magnitudes.
    - ignores: [dilations, pads]
      call: >-
        getattr(torch.nn.functional, f"lp_pool{x.ndim - 2}d")(
        x, p, kernel_shape if x.ndim > 3 else kernel_shape[0], strides or 1, bool(ceil_mode) and auto_pad == 'NOTSET')
  GlobalAveragePool:
    - *rank
    - getattr(torch.nn.functional, f"adaptive_avg_pool{x.ndim - 2}d")(x, 1)
  GlobalMaxPool:
    - *rank
    - getattr(torch.nn.functional, f"adaptive_max_pool{x.ndim - 2}d")(x, 1)
  GlobalLpPool:
    - only_if: x_rank < 3
      refuse: torch cannot reduce over no axes.
    - torch.linalg.vector_norm(x, p, tuple(range(2, x.ndim)), keepdim=True)
  Col2Im:
    - only_if: absent(image_shape_values) or absent(block_shape_values) or image_shape_length != 2
      refuse: torch folds images of two axes, and takes their sizes as Python numbers.
    - only_if: present(pads) and anywhere(pads[:2] != pads[2:])
      refuse: torch pads both ends of an axis alike.
    - scalars: [image_shape, block_shape]
      call: torch.nn.functional.fold(x, image_shape, block_shape, dilations or 1, (pads or (0, 0))[:2], strides or 1)

  AffineGrid:
    - scalars: [target]
      call: torch.nn.functional.affine_grid(theta, [int(size) for size in target], bool(align_corners))
  GridSample:
    - only_if: T != U
      refuse: torch's grid has the dtype of the input.
    - only_if: x_rank != 4 and (x_rank != 5 or mode == 'cubic' or mode == 'bicubic')
      refuse: torch samples images, and volumes if the mode is not cubic.
    - >-
      torch.nn.functional.grid_sample(
      x, points, {'linear': 'bilinear', 'cubic': 'bicubic'}.get(mode, mode), padding_mode, bool(align_corners))
  Upsample:
    - *rank
    - only_if: absent(scales_values) or anywhere(scales_values[:2] != 1)
      refuse: torch takes its scales as Python numbers, and none for the batch or the channels.
    - when: {T: [integers, bool], mode: linear}
      refuse: &fixed-point torch interpolates integers only in some layouts of uint8, with weights in fixed point.
    - scalars: [scales]
      call: >-
        torch.nn.functional.interpolate(
        x, None, scales[2:], 'nearest' if mode == 'nearest' else ('linear', 'bilinear', 'trilinear')[x.ndim - 3])
  Resize:
    - *rank
    - only_if: absent(scales_length) or absent(sizes_length) or keep_aspect_ratio_policy != 'stretch'
      refuse: torch takes each axis's size or scale, as a Python number.
    - only_if: >
        anywhere((axes % x_rank if present(axes) else range(x_rank)) < 2 and
        (sizes_values != (take(x_shape, axes % x_rank, 0) if present(axes) else x_shape) if sizes_length > 0 else scales_values != 1))
      refuse: torch resizes neither the batch nor the channels.
    - when: {T: [integers, bool], mode: [linear, cubic]}
      refuse: *fixed-point
    - only_if: >
        mode == 'nearest' and antialias == 0 and (version == 10
        or coordinate_transformation_mode == 'asymmetric' and nearest_mode == 'floor'
        or coordinate_transformation_mode == 'half_pixel' and nearest_mode == 'round_prefer_ceil')
        or mode != 'nearest' and antialias == 0 and (mode == 'linear' or x_rank == 4 and cubic_coeff_a == -0.75 and exclude_outside == 0)
        and (coordinate_transformation_mode == 'half_pixel' or coordinate_transformation_mode == 'align_corners')
        or mode != 'nearest' and antialias != 0 and x_rank == 4 and exclude_outside != 0
        and (mode == 'linear' or cubic_coeff_a == -0.5) and coordinate_transformation_mode == 'half_pixel'
      scalars: [scales, sizes]
      ignores: [roi, extrapolation_value, keep_aspect_ratio_policy]
      call: >-
        torch.nn.functional.interpolate(x,
        [{named % x.ndim: size for named, size in zip(axes or range(x.ndim), sizes)}.get(place, x.shape[place])
        for place in range(2, x.ndim)] if sizes else None,
        [{named % x.ndim: scale for named, scale in zip(axes or range(x.ndim), scales)}.get(place, 1.0)
        for place in range(2, x.ndim)] if scales else None,
        {'nearest': 'nearest-exact' if nearest_mode == 'round_prefer_ceil' else 'nearest', 'cubic': 'bicubic',
        'linear': ('linear', 'bilinear', 'trilinear')[x.ndim - 3]}[mode],
        None if mode == 'nearest' else coordinate_transformation_mode == 'align_corners', antialias=bool(antialias))
    - refuse: torch's interpolate has no mode with these coordinates and this filter.
